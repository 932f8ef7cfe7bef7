//! Observers get the events in order, and may do anything.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::support::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Seen {
    End(Pair),
    Start(Pair),
    Hit(Pair),
}

#[derive(Resource, Default)]
struct Journal(Vec<Seen>);

fn note_end(hit: On<HitEnded>, mut journal: ResMut<Journal>) {
    journal.0.push(Seen::End((hit.entity, hit.other)));
}

fn note_start(hit: On<HitStarted>, mut journal: ResMut<Journal>) {
    journal.0.push(Seen::Start((hit.entity, hit.other)));
}

fn note_hit(hit: On<Hit>, mut journal: ResMut<Journal>) {
    journal.0.push(Seen::Hit((hit.entity, hit.other)));
}

/// Runs a pass, and returns what the observers saw of it.
fn observe_pass(game: &mut Game) -> Vec<Seen> {
    game.insert_resource(Journal::default());
    game.pass();
    game.resource::<Journal>().0.clone()
}

fn observe_all(game: &mut Game) {
    game.app
        .add_observer(note_end)
        .add_observer(note_start)
        .add_observer(note_hit);
}

fn each(kind: fn(Pair) -> Seen, pairs: Vec<Pair>) -> Vec<Seen> {
    pairs.into_iter().map(kind).collect()
}

#[test]
fn the_first_observer_gets_the_events_of_the_pass_that_it_is_added_in() {
    let mut game = Game::new();
    game.hitting_pair();
    let add = |mut commands: Commands| _ = commands.add_observer(note_start);
    let add = add
        .after(CollisionSystems::Detect)
        .before(CollisionSystems::Notify);
    game.app.add_systems(PostUpdate, add);
    let (a, b) = (game.ball(100.0, 0.0), game.ball(104.0, 0.0));
    assert_eq!(observe_pass(&mut game), each(Seen::Start, mutual(a, b)));
}

#[test]
fn a_pass_sends_ends_then_starts_then_every_hit() {
    for mut game in Game::in_each_schedule() {
        let ahead = game.ball(100.0, 0.0);
        let (behind, runner) = game.hitting_pair();
        observe_all(&mut game);
        game.move_to(runner, 100.0, 0.0);
        let expected = [
            each(Seen::End, mutual(runner, behind)),
            each(Seen::Start, mutual(runner, ahead)),
            each(Seen::Hit, mutual(runner, ahead)),
        ];
        assert_eq!(observe_pass(&mut game), expected.concat());
        assert_eq!(observe_pass(&mut game), expected[2]);
    }
}

#[test]
fn an_entitys_observers_get_only_its_own_events() {
    let mut game = Game::new();
    let (other, watched) = (game.ball(0.0, 0.0), game.ball(4.0, 0.0));
    game.entity_mut(watched)
        .observe(note_end)
        .observe(note_start)
        .observe(note_hit);
    let pair = (watched, other);
    assert_eq!(
        observe_pass(&mut game),
        [Seen::Start(pair), Seen::Hit(pair)]
    );
    game.entity_mut(watched).insert(Disabled);
    assert_eq!(observe_pass(&mut game), [Seen::End(pair)]);
}

#[test]
fn a_despawned_entitys_own_observers_miss_its_end() {
    let mut game = Game::new();
    let (survivor, victim) = game.hitting_pair();
    for entity in [survivor, victim] {
        game.entity_mut(entity).observe(note_end);
    }
    game.despawn(victim);
    assert_eq!(observe_pass(&mut game), [Seen::End((survivor, victim))]);
}

#[test]
fn a_bullet_whose_observer_despawns_it_kills_only_the_first_enemy() {
    for mut game in Game::in_each_schedule() {
        let [far, near] = [80.0, 40.0].map(|x| game.ball(x, 0.0));
        let bullet = game.add((Collider::point(), Swept::default()));
        game.entity_mut(bullet)
            .observe(|hit: On<HitStarted>, mut commands: Commands| {
                commands.entity(hit.other).despawn();
                commands.entity(hit.entity).despawn();
            });
        game.pass();
        game.move_to(bullet, 100.0, 0.0);
        let mut starts = game.pass().starts();
        assert!(game.get_entity(far).is_ok() && game.get_entity(near).is_err());
        starts = in_order(starts);
        assert_eq!(game.pass().ends(EndReason::Despawned), starts);
    }
}

#[test]
fn two_enemies_may_both_despawn_one_bullet() {
    for mut game in Game::in_each_schedule() {
        let bullet = game.add((Collider::circle(5.0), HitLayers::new(2, 0)));
        let enemies = [-8.0, 8.0].map(|x| game.ball(x, 0.0));
        for enemy in enemies {
            game.entity_mut(enemy)
                .observe(|hit: On<HitStarted>, mut commands: Commands| {
                    commands.entity(hit.other).despawn();
                });
        }
        let expected = in_order(enemies.map(|enemy| (enemy, bullet)));
        assert_eq!(game.pass().starts(), expected);
        assert_eq!(game.pass().ends(EndReason::Despawned), expected);
    }
}

#[test]
fn an_observer_may_despawn_every_collider_and_every_observer() {
    type Doomed = Or<(With<Collider>, With<Observer>)>;
    let mut game = Game::new();
    let (a, b) = (game.ball(0.0, 0.0), game.ball(4.0, 0.0));
    observe_all(&mut game);
    game.add_observer(
        |_: On<HitStarted>, all: Query<Entity, Doomed>, mut commands: Commands| {
            all.iter()
                .for_each(|entity| commands.entity(entity).try_despawn());
        },
    );
    assert_eq!(observe_pass(&mut game), [Seen::Start(mutual(a, b)[0])]);
    assert_eq!(game.pass().ends(EndReason::Despawned), mutual(a, b));
}

#[test]
fn what_an_observer_spawns_hits_in_the_next_pass() {
    for mut game in Game::in_each_schedule() {
        let (victim, mine) = (game.ball(0.0, 0.0), game.ball(4.0, 0.0));
        game.entity_mut(mine)
            .observe(|hit: On<HitStarted>, mut commands: Commands| {
                commands.spawn((Collider::circle(50.0), HitOwner(hit.entity)));
            });
        assert_eq!(game.pass().starts(), mutual(victim, mine));
        let events = game.pass();
        let blast = events
            .started
            .iter()
            .find(|hit| hit.entity == victim)
            .unwrap();
        assert_eq!((events.started.len(), blast.other_owner), (2, mine));
    }
}

#[test]
fn an_observer_sees_the_hits_of_its_own_pass() {
    let mut game = Game::new();
    let (a, b) = (game.ball(0.0, 0.0), game.ball(4.0, 0.0));
    game.add_observer(
        |hit: On<HitStarted>, hits: Res<Hits>, mut journal: ResMut<Journal>| {
            let own = hits.of(hit.entity);
            journal
                .0
                .extend(own.map(|hit| Seen::Hit((hit.entity, hit.other))));
        },
    );
    assert_eq!(observe_pass(&mut game), each(Seen::Hit, mutual(a, b)));
}

#[test]
fn an_observer_may_replace_the_hits_and_the_tree() {
    let mut game = Game::new();
    let (ball, wall) = (
        game.ball(0.0, 0.0),
        game.add((Collider::circle(5.0), StaticCollider)),
    );
    observe_all(&mut game);
    game.add_observer(|_: On<HitStarted>, mut commands: Commands| {
        commands.insert_resource(Hits::default());
        commands.insert_resource(LinearQuadtree::default());
    });
    let whole_pass = [Seen::Start, Seen::Hit].map(|kind| each(kind, mutual(ball, wall)));
    for _ in 0..3 {
        assert_eq!(observe_pass(&mut game), whole_pass.concat());
    }
}
