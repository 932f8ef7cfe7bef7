//! The same answer every way.
//!
//! Bevy's pool has threads only with its `multi_threaded` feature. `cargo test` at the root of the
//! workspace has that on. With `-p`, add `--features bevy/multi_threaded`.

mod chaos;

use std::{env, process::Command, sync::LazyLock};

use bevy::tasks::{ComputeTaskPool, TaskPoolBuilder};
use bevy_hitbox::prelude::*;
use chaos::{Digest, play};

use crate::support::*;

/// It changes with any bit of any result and with their order, and with the scene and the numbers that
/// `fastrand` draws.
const PINNED_HASH: u64 = 0x4a00_a26c_eae0_47c4;

static REFERENCE: LazyLock<Digest> = LazyLock::new(|| play(CollisionSettings::default(), false));

fn report(threads: usize) -> String {
    format!("{:x?} on {threads} threads", *REFERENCE)
}

#[test]
fn the_chaotic_scene_has_its_pinned_hash() {
    let hash = REFERENCE.hash();
    println!("{}", report(ComputeTaskPool::get().thread_num()));
    assert_eq!(hash, PINNED_HASH, "{hash:#018x}");
}

#[test]
fn broad_phase_and_level_make_no_difference() {
    for settings in each_search().skip(1) {
        assert_eq!(play(settings, false), *REFERENCE);
    }
}

#[test]
fn the_instruction_set_makes_no_difference() {
    for set in InstructionSet::available() {
        for broad_phase in [BroadPhase::Quadtree, BroadPhase::Grid] {
            let mut settings = CollisionSettings::default();
            (settings.instruction_set, settings.broad_phase) = (set, broad_phase);
            assert_eq!(
                play(settings, false),
                *REFERENCE,
                "{set} and {broad_phase:?}"
            );
        }
    }
}

#[test]
fn archetypes_make_no_difference() {
    assert_eq!(play(CollisionSettings::default(), true), *REFERENCE);
}

#[test]
fn the_serial_path_makes_no_difference() {
    let mut settings = CollisionSettings::default();
    settings.parallel = false;
    assert_eq!(play(settings, false), *REFERENCE);
}

/// The compute pool is global, so each size needs a process of its own.
#[test]
fn the_number_of_threads_makes_no_difference() {
    for threads in [1, 2, 8] {
        let output = Command::new(env::current_exe().unwrap())
            .args(["the_chaotic_scene_has_its_pinned_hash", "--nocapture"])
            .env(THREADS_VARIABLE, threads.to_string())
            .output()
            .unwrap();
        let granted = TaskPoolBuilder::new()
            .num_threads(threads)
            .build()
            .thread_num();
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(printed.contains(&report(granted)), "{output:?}");
    }
}
