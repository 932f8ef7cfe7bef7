//! Which hits are shed depends only on the shapes, their order and `Hits`.

use super::*;

const COUNT: u64 = 240;

/// A pile of every shape, spawned in an order that comes from the `seed`. It is listed by key.
fn keyed_pile(game: &mut Game, seed: u64) -> Vec<Entity> {
    game.settings().max_hits = 5000;
    let mut pile: Vec<_> = (0..COUNT).map(|_| game.add(())).collect();
    Rng::with_seed(seed).shuffle(&mut pile);
    let rng = &mut Rng::with_seed(1);
    for (key, &entity) in (0..).zip(&pile) {
        let layers = HitLayers::new(1 << (key % 2), 3);
        (game.entity_mut(entity))
            .insert((any_shape(rng), layers, HitOrder(key)))
            .insert_if(Swept::default(), key % 5 == 0)
            .insert_if(StaticCollider, key % 7 == 1);
    }
    pile
}

/// The hits of a few passes, by key.
fn jostle(game: &mut Game, pile: &[Entity], seed: u64) -> Vec<[HitOrder; 2]> {
    let (rng, mut hits) = (&mut Rng::with_seed(seed), Vec::new());
    for _ in 0..3 {
        for &entity in pile {
            game.transform(entity).translation = any_spot(rng, 6.0).extend(0.0);
        }
        game.pass();
        assert!(game.stats().overflowed);
        let own = game.hit_list().into_iter();
        let key = |entity| game.get::<HitOrder>(entity).copied();
        hits.extend(own.filter_map(|(entity, other)| Some([key(entity)?, key(other)?])));
    }
    hits
}

fn play(mut game: Game, order_of_spawning: u64) -> Vec<[HitOrder; 2]> {
    let pile = keyed_pile(&mut game, order_of_spawning);
    jostle(&mut game, &pile, 2)
}

#[test]
fn no_other_setting_changes_which_hits_are_shed() {
    let expected = play(Game::new().on_this_thread(), 0);
    let sets: Vec<_> = InstructionSet::available().collect();
    for (mut settings, &set) in each_search().zip(sets.iter().cycle()) {
        let mut game = Game::new();
        settings.instruction_set = set;
        game.insert_resource(settings);
        assert!(play(game, 0) == expected);
    }
}

#[test]
fn with_keys_entity_ids_do_not_change_which_hits_are_shed() {
    assert!(play(Game::new(), 1) == play(Game::new(), 2));
}

#[test]
fn other_spaces_do_not_change_which_hits_are_shed() {
    let mut game = Game::new();
    game.pile(700, HitSpace(1));
    game.pile(9, HitSpace(2));
    assert!(play(game, 0) == play(Game::new(), 0));
}

#[test]
fn which_hits_are_shed_rolls_back() {
    let mut game = Game::new();
    let pile = keyed_pile(&mut game, 0);
    jostle(&mut game, &pile, 2);
    let saved = game.hits().clone();
    let first = jostle(&mut game, &pile, 3);
    jostle(&mut game, &pile, 4);
    game.insert_resource(saved);
    assert!(jostle(&mut game, &pile, 3) == first);
}
