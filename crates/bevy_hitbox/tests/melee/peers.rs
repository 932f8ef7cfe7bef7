//! Worlds that spawn one scene in different orders, and so differ only in their entity ids.

use std::collections::HashMap;
use std::fmt::Debug;

use crate::melee::*;

const ACTORS: usize = 400;
const REACH: i16 = 90;

/// Whole numbers on a coarse grid, so that ties of every kind are common.
fn on_grid(rng: &mut Rng, reach: i16) -> Vec2 {
    Vec2::from([(); 2].map(|()| f32::from(rng.i16(-reach / 6..=reach / 6) * 6)))
}

fn shape(rng: &mut Rng) -> Collider {
    match rng.u8(..4) {
        0 => Collider::circle(5.0),
        1 => Collider::rectangle(12.0, 12.0),
        2 => Collider::rectangle(6.0, 6.0),
        _ => any_shape(rng),
    }
}

struct Peer {
    game: Game,
    /// Decides nothing but the entity ids.
    shuffle: Rng,
    actors: Vec<Entity>,
    /// The key of every entity so far, by its id, both as text.
    names: HashMap<String, String>,
    has_keys: bool,
}

impl Peer {
    fn new(seed: u64, has_keys: bool) -> Self {
        let mut peer = Self {
            game: Game::new(),
            shuffle: Rng::with_seed(seed),
            actors: vec![Entity::PLACEHOLDER; ACTORS],
            names: default(),
            has_keys,
        };
        *peer.game.settings() = each_search().nth(seed as usize % 8).unwrap();
        peer.spawn((0..ACTORS).collect(), 0);
        peer
    }

    fn spawn(&mut self, mut numbers: Vec<usize>, pass: u64) {
        self.shuffle.shuffle(&mut numbers);
        for &number in &numbers {
            let rng = &mut Rng::with_seed(pass << 32 | number as u64);
            let (key, spot) = (rng.u64(..), on_grid(rng, REACH));
            let mut entity = self.game.spawn((shape(rng), at(spot.x, spot.y)));
            entity.insert_if(HitOrder(key), self.has_keys);
            entity.insert_if(StaticCollider, number % 4 == 0);
            entity.insert_if(Swept::default(), number % 8 == 1);
            entity.insert_if(Swept::turning(), number % 8 == 5);
            entity.insert_if(HitOnce::default(), number % 7 == 1);
            self.actors[number] = entity.id();
            self.names
                .insert(format!("{:?}", entity.id()), key.to_string());
        }
        for number in numbers.into_iter().filter(|number| number % 5 == 4) {
            let owner = HitOwner(self.actors[number % 40]);
            self.game.entity_mut(self.actors[number]).insert(owner);
        }
    }

    /// Plays one pass, and tells all that a game can learn from it.
    fn play(&mut self, pass: u64) -> Vec<String> {
        let (rng, mut dead) = (&mut Rng::with_seed(pass), Vec::new());
        for (number, &actor) in self.actors.iter().enumerate() {
            if rng.u8(..30) == 0 {
                self.game.despawn(actor);
                dead.push(number);
            } else if number % 4 != 0 {
                let mut transform = self.game.transform(actor);
                transform.translation += on_grid(rng, 6).extend(0.0);
                transform.rotation = [Quat::IDENTITY, any_rotation(rng)][number % 3 / 2];
            }
        }
        self.spawn(dead, pass);
        let events = self.game.pass();
        let hits = self.game.hits();
        let mut lines = vec![
            format!("{events:?}"),
            listed(hits.iter()),
            listed(hits.pairs()),
            listed(self.actors.iter().flat_map(|&actor| hits.of(actor))),
        ];
        let (pairs, actors) = (self.game.hit_list(), &self.actors);
        self.game.ask(|space| {
            lines.push(listed(pairs.iter().map(|&(a, b)| space.contact(a, b))));
            (actors.iter().take(60)).for_each(|&asker| lines.push(answers(space, asker, rng)));
        });
        lines.iter().map(|line| self.with_names(line)).collect()
    }

    /// Puts each entity's key in place of its id. Floats are printed with all their bits.
    fn with_names(&self, line: &str) -> String {
        let words = line.split([' ', ',', '[', ']', '(', ')']);
        let words: Vec<_> = words
            .map(|word| self.names.get(word).map_or(word, |name| name))
            .collect();
        words.join(" ")
    }
}

fn listed(items: impl Iterator<Item = impl Debug>) -> String {
    format!("{:?}", items.collect::<Vec<_>>())
}

fn answers(space: &SpatialQuery, asker: Entity, rng: &mut Rng) -> String {
    let (spot, way, shape) = (on_grid(rng, REACH + 30), on_grid(rng, 12), shape(rng));
    let to = [DistanceTo::Surface, DistanceTo::Center][rng.usize(..2)];
    let settings = [SlideSettings::top_down(), SlideSettings::platformer()][rng.usize(..2)];
    let answers = [
        listed(space.at_point(spot, ALL)),
        listed(space.overlapping(&shape, spot, ALL)),
        listed(space.contacts(&shape, spot, ALL)),
        listed(space.contacts(&shape, spot, ALL.excluding(&[asker]))),
        listed(space.cast_ray(spot, way, 99.0, ALL).into_iter()),
        listed(space.ray_hits(spot, way, 99.0, ALL)),
        listed(space.cast_shape(&shape, spot, way, 99.0, ALL).into_iter()),
        listed(space.nearest(spot, 99.0, to, ALL).into_iter()),
        listed(space.k_nearest(spot, 5, 99.0, to, ALL)),
        format!(
            "{:?}",
            space.move_and_slide(&shape, spot, way * 3.0, &settings, ALL)
        ),
    ];
    answers.join(" | ")
}

#[test]
fn with_keys_events_contacts_queries_and_moves_agree_bit_for_bit() {
    let mut peers = [0, 5, 7].map(|seed| Peer::new(seed, true));
    for pass in 1..8 {
        let [first, others @ ..] = peers.each_mut().map(|peer| peer.play(pass));
        for other in others {
            for (number, (expected, found)) in first.iter().zip(&other).enumerate() {
                assert_eq!(expected, found, "line {number} of pass {pass}");
            }
        }
    }
}

#[test]
fn without_keys_the_same_scene_tells_the_peers_apart() {
    let [first, second] = [0, 5].map(|seed| Peer::new(seed, false).play(1));
    assert!(first.iter().zip(&second).take(5).all(|(a, b)| a != b));
    assert!(first[5..] != second[5..]);
}
