use bevy::prelude::*;
use bevy_hitbox::prelude::{HitLayers, HitStarted, Hits};
use clap::ValueEnum;
use hitbox_scenes::{Actor, SceneKind, Shape};

use super::*;
use crate::{
    measure::options::options,
    scenes::{
        actors::collider,
        events::Event,
        frames::detector::{Components, Tally},
    },
};

/// Tests every pair of the scene itself, with no `App` and no broad phase.
fn all_hits(actors: &[Actor]) -> Vec<Pair> {
    let pose = |actor: &Actor| Isometry2d::new(actor.position, Rot2::radians(actor.angle));
    let colliders: Vec<_> = actors
        .iter()
        .map(|actor| collider(actor.shape, 0.0))
        .collect();
    let pairs = (0..actors.len()).flat_map(|a| (a + 1..actors.len()).map(move |b| (a, b)));
    pairs
        .filter(|&(a, b)| actors[a].role.can_hit(actors[b].role))
        .filter(|&(a, b)| colliders[a].overlaps(pose(&actors[a]), &colliders[b], pose(&actors[b])))
        .map(|(a, b)| [a as u32, b as u32])
        .collect()
}

#[test]
fn a_game_plays_the_frames_of_its_scene() {
    for &kind in SceneKind::value_variants() {
        let mut scene = Scene::new(kind, 300, 5);
        let mut game = Game::new(Hitbox::new(true), &scene);
        for _ in 0..5 {
            scene.step();
            game.update();
        }
        let expected = all_hits(scene.actors());
        assert!(!expected.is_empty(), "{kind}");
        assert_eq!(game.pairs(), Ok(expected), "{kind}");
    }
}

/// The plugin, with colliders that are too large.
#[derive(Resource, Clone, Copy)]
struct Swollen;

impl Detector for Swollen {
    fn install(self, app: &mut App) {
        Hitbox::new(true).install(app);
    }

    fn collider(self, actor: Actor) -> impl Components {
        (collider(actor.shape, 0.5), HitLayers::default())
    }

    fn hits(world: &mut World) -> Vec<[Entity; 2]> {
        Hitbox::hits(world)
    }
}

#[test]
fn a_peer_with_other_pairs_fails_the_run() {
    let flags = options("--frames 1");
    let mut lineup = Lineup::new(Case::new(SceneKind::Bounce, 200), &flags);
    lineup.enter(Contender::Hitbox, "", Hitbox::new(true));
    lineup.enter(Contender::Rapier, "", Swollen);
    let error = lineup.play().unwrap_err();
    assert!(
        error.contains("bevy_rapier2d disagrees with bevy_hitbox: it also finds"),
        "{error}"
    );
}

#[test]
fn hits_that_no_event_told_of_fail_the_run() {
    let mut game = Game::new(Hitbox::new(true), &Scene::new(SceneKind::Bounce, 50, 1));
    game.update();
    assert!(!game.app.world().resource::<Hits>().is_empty());
    game.app.insert_resource(Tally::default());
    assert!(game.pairs().unwrap_err().contains("after 0 starts"));
}

fn circles_at<const N: usize>(xs: [f32; N]) -> [Actor; N] {
    xs.map(|x| Actor::still(Shape::Circle { width: 10.0 }, Vec2::new(x, 0.0)))
}

#[test]
fn only_a_peer_may_differ_and_only_on_shapes_that_touch() {
    let actors = circles_at([0.0, 10.0, 10.5, -9.5]);
    let passes = |expected: &[Pair], found: &[Pair], by| {
        agreement::compare(&actors, expected, found, by).is_ok()
    };
    assert!(passes(&[], &[[0, 1]], Contender::Avian));
    assert!(!passes(&[], &[[0, 1]], Contender::HitboxSerial));
    assert!(!passes(&[], &[[0, 2]], Contender::Avian));
    assert!(!passes(&[[0, 3]], &[], Contender::Avian));
}

#[test]
fn the_hand_written_pass_writes_the_messages_of_the_plugin() {
    // The smallest field has rows so short that the two runs are next to each other.
    for count in [6, 600] {
        let scene = Scene::new(SceneKind::Bounce, count, 5);
        let mut ours = Game::new(Hitbox::new(false), &scene);
        let mut by_hand = Game::new(HandWritten, &scene);
        for _ in 0..20 {
            ours.update();
            by_hand.update();
            assert_eq!(by_hand.events(), ours.events());
            assert_eq!(by_hand.pairs(), ours.pairs());
        }
        assert!(by_hand.tally().ended > count);
    }
}

/// The hand-written pass, with each frame's first and last start swapped.
#[derive(Resource, Clone, Copy)]
struct Reordered;

impl Detector for Reordered {
    fn install(self, app: &mut App) {
        let reorder = |mut messages: MessageMutator<HitStarted>| {
            if let [first, .., last] = &mut messages.read().collect::<Vec<_>>()[..] {
                std::mem::swap(*first, *last);
            }
        };
        HandWritten.install(app);
        app.add_systems(PostUpdate, reorder.after(TransformSystems::Propagate));
    }

    fn collider(self, actor: Actor) -> impl Components {
        HandWritten.collider(actor)
    }

    fn hits(world: &mut World) -> Vec<[Entity; 2]> {
        HandWritten::hits(world)
    }
}

#[test]
fn a_hand_written_pass_with_another_order_fails_the_run() {
    let flags = options("--frames 1");
    let mut lineup = Lineup::new(Case::new(SceneKind::Bounce, 200), &flags);
    lineup.enter(Contender::HitboxSerial, "", Hitbox::new(false));
    lineup.enter(Contender::HandWritten, "", Reordered);
    let error = lineup.play().unwrap_err();
    assert!(error.contains("another order"), "{error}");
}

#[test]
fn events_may_differ_only_for_shapes_that_touch_now_or_did_before() {
    let (before, now) = (circles_at([0.0, 10.0, 30.0]), circles_at([0.0, 8.0, 3.0]));
    let passes = |pair| {
        let start = Event {
            pair,
            is_start: true,
        };
        agreement::compare_events([&before, &now], &[start], &[]).is_ok()
    };
    assert_eq!([[0, 1], [0, 2]].map(passes), [true, false]);
}

#[test]
fn the_hash_of_the_events_depends_on_their_order() {
    let [a, b] = [1, 2].map(|index| Entity::from_raw_u32(index).unwrap());
    let hash = |events: [[Entity; 2]; 2]| {
        let mut tally = Tally::default();
        tally.read(events.into_iter().map(|pair| (pair, true)));
        tally.hash
    };
    assert_ne!(hash([[a, b], [b, a]]), hash([[b, a], [a, b]]));
}
