//! Plays the scene of the determinism tests with each instruction set, and logs the hash of its
//! results. The browser test holds that to the one that is pinned there.

#[path = "../pass/determinism/chaos/mod.rs"]
mod chaos;
#[expect(dead_code, unused_imports, reason = "it serves other tests too")]
#[path = "../support/mod.rs"]
mod support;

use bevy_hitbox::prelude::*;

fn main() {
    for set in InstructionSet::available() {
        let mut settings = CollisionSettings::default();
        settings.instruction_set = set;
        let line = format!("{set}: {:#018x}", chaos::play(settings, false).hash());
        cfg_select! {
            target_family = "wasm" => web_sys::console::log_1(&line.into()),
            _ => println!("{line}"),
        }
    }
}
