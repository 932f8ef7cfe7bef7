//! The plugin's heap use, with and without Bevy's message buffers, and its allocations once warm.

use std::iter;

use bevy::{
    ecs::schedule::{ScheduleLabel, SingleThreadedExecutor},
    prelude::*,
};
use bevy_hitbox::prelude::*;
use hitbox_scenes::Scene;

use super::{
    game::{Bare, Detector, Game},
    ours::Hitbox,
};
use crate::{
    allocator::Meter,
    options::{Case, Options},
    report::MemoryRun,
};

const ACTORS_PER_RUN: usize = 3_000_000;

pub fn run(case: Case, options: &Options) -> MemoryRun {
    let scene = case.first_frame(options);
    let frames = (options.frames).unwrap_or((ACTORS_PER_RUN / case.count).clamp(6, 30));
    let (bare, _) = peak(Bare, &scene, frames, |_| {});
    let (with_messages, events) = peak(Hitbox::new(true), &scene, frames, |_| {});
    let make_room = |game: &mut Game| reserve_messages(game, events);
    let (without_messages, _) = peak(Hitbox::new(true), &scene, frames, make_room);
    MemoryRun {
        case,
        colliders: scene.actors().len(),
        peak_bytes: with_messages - bare,
        peak_bytes_without_messages: without_messages - bare,
        steady_passes: frames,
        steady_allocations: steady_allocations(&scene, frames, make_room),
    }
}

/// The most bytes that a game holds, and the most events in one of its frames. What `prepare`
/// allocates is not counted.
fn peak(
    detector: impl Detector,
    scene: &Scene,
    frames: usize,
    prepare: impl Fn(&mut Game),
) -> (isize, usize) {
    let mut meter = Meter::default();
    let mut game = meter.watch(|| Game::new(detector, scene));
    prepare(&mut game);
    let (mut events, mut most_events) = (0, 0);
    for _ in 0..frames {
        meter.watch(|| game.update());
        let before = std::mem::replace(&mut events, game.tally().started + game.tally().ended);
        most_events = most_events.max(events - before);
    }
    (meter.peak, most_events)
}

/// Grows Bevy's buffers so far that frames of up to `events` events allocate nothing there.
fn reserve_messages(game: &mut Game, events: usize) {
    fn reserve<M: Message + Clone>(world: &mut World, message: M, count: usize) {
        let mut messages = world.resource_mut::<Messages<M>>();
        for _ in 0..2 {
            messages.write_batch(iter::repeat_n(message.clone(), count));
            messages.update();
        }
        messages.clear();
    }

    // The first two frames share a buffer, since the first runs no fixed step.
    let count = 2 * events + 1000;
    let (world, nobody) = (game.app.world_mut(), Entity::PLACEHOLDER);
    reserve(world, HitStarted::new(nobody, nobody), count);
    reserve(
        world,
        HitEnded::new(nobody, nobody, EndReason::Separated),
        count,
    );
}

/// Bevy's parallel executor allocates for each system that it runs, so here the pass has a schedule
/// of its own, and only that is watched.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Pass;

/// The allocations in `passes` serial passes, after as many to warm up.
fn steady_allocations(scene: &Scene, passes: usize, prepare: impl Fn(&mut Game)) -> usize {
    let serial = Hitbox {
        schedule: Pass.intern(),
        parallel: false,
    };
    let mut game = Game::new(serial, scene);
    game.app.edit_schedule(Pass, |schedule| {
        schedule.set_executor(SingleThreadedExecutor::new());
    });
    prepare(&mut game);
    let mut count = || {
        let mut meter = Meter::default();
        for _ in 0..passes {
            game.update();
            meter.watch(|| game.app.world_mut().run_schedule(Pass));
        }
        meter.allocations
    };
    let _warm_up = count();
    count()
}
