//! The plugin's heap use, with and without Bevy's message buffers, and its allocations once warm.

use std::iter;

use bevy::{
    ecs::schedule::{ScheduleLabel, SingleThreadedExecutor},
    prelude::*,
};
use bevy_hitbox::prelude::*;
use hitbox_scenes::Scene;
use serde::Serialize;

use super::{allocator::Meter, options::Options};
use crate::scenes::{
    app::Pass,
    case::Case,
    frames::{
        detector::{Bare, Detector},
        game::Game,
        ours::Hitbox,
    },
};

const ACTORS_PER_RUN: usize = 3_000_000;

/// The plugin's heap use, components included, over that of the bare frame.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct MemoryRun {
    #[serde(flatten)]
    pub case: Case,
    pub colliders: usize,
    pub peak_bytes: isize,
    /// Leaves out the buffers in which Bevy keeps `HitStarted` and `HitEnded`.
    pub peak_bytes_without_messages: isize,
    /// With `write_messages` off.
    pub peak_bytes_messages_off: isize,
    /// What Bevy's buffers hold after the last frame.
    pub buffer_bytes: isize,
    pub buffer_bytes_messages_off: isize,
    pub steady_passes: usize,
    /// In all of those passes together, on the serial path.
    pub steady_allocations: usize,
}

impl MemoryRun {
    /// With Bevy's message buffers, without them, and with `write_messages` off.
    pub fn bytes_per_collider(&self) -> [f64; 3] {
        [
            self.peak_bytes,
            self.peak_bytes_without_messages,
            self.peak_bytes_messages_off,
        ]
        .map(|bytes| bytes as f64 / self.colliders as f64)
    }
}

pub fn run(case: Case, options: &Options) -> MemoryRun {
    let scene = case.first_frame(options.seed);
    let frames = (options.frames).unwrap_or((ACTORS_PER_RUN / case.count).clamp(6, 30));
    let bare = heap_use(Bare, &scene, frames, |_| {});
    let with_messages = heap_use(Hitbox::new(true), &scene, frames, |_| {});
    let make_room = |game: &mut Game| reserve_messages(game, with_messages.most_events);
    let without_messages = heap_use(Hitbox::new(true), &scene, frames, make_room);
    let messages_off = heap_use(Hitbox::new(true), &scene, frames, |game| {
        let world = game.app.world_mut();
        world.resource_mut::<CollisionSettings>().write_messages = false;
    });
    MemoryRun {
        case,
        colliders: scene.actors().len(),
        peak_bytes: with_messages.peak - bare.peak,
        peak_bytes_without_messages: without_messages.peak - bare.peak,
        peak_bytes_messages_off: messages_off.peak - bare.peak,
        buffer_bytes: with_messages.buffers,
        buffer_bytes_messages_off: messages_off.buffers,
        steady_passes: frames,
        steady_allocations: steady_allocations(&scene, frames, make_room),
    }
}

struct HeapUse {
    /// The most bytes that the game holds.
    peak: isize,
    /// The bytes in Bevy's message buffers at the end.
    buffers: isize,
    /// In one frame.
    most_events: usize,
}

/// What `prepare` allocates is not counted in the peak.
fn heap_use(
    detector: impl Detector,
    scene: &Scene,
    frames: usize,
    prepare: impl Fn(&mut Game),
) -> HeapUse {
    let mut meter = Meter::default();
    let mut game = meter.watch(|| Game::new(detector, scene));
    prepare(&mut game);
    let (mut events, mut most_events) = (0, 0);
    for _ in 0..frames {
        meter.watch(|| game.update());
        let before = std::mem::replace(&mut events, game.tally().started + game.tally().ended);
        most_events = most_events.max(events - before);
    }
    let world = game.app.world_mut();
    HeapUse {
        peak: meter.peak,
        buffers: free_buffers::<HitStarted>(world) + free_buffers::<HitEnded>(world),
        most_events,
    }
}

/// Returns the bytes that they held. Bevy does not tell their capacity.
fn free_buffers<M: Message>(world: &mut World) -> isize {
    let mut meter = Meter::default();
    if let Some(mut messages) = world.get_resource_mut::<Messages<M>>() {
        meter.watch(|| *messages = Messages::default());
    }
    -meter.held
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

/// The allocations in `passes` serial passes, after as many to warm up. Bevy's parallel executor
/// allocates for each system that it runs, so the pass has a schedule of its own, and only that is
/// watched.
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
