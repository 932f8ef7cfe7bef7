//! The rule of shedding, checked pair by pair.
//!
//! It is for one space of unswept circles in whole numbers, with at most 32 values of `HitLayers`.

use super::*;

struct Circle {
    entity: Entity,
    center: Vec2,
    radius: f32,
    layers: HitLayers,
    owner: Entity,
    /// Which of the distinct values of `HitLayers` it has.
    kind: usize,
}

impl Circle {
    fn overlaps(&self, other: &Self) -> bool {
        let reach = self.radius + other.radius;
        self.center.distance_squared(other.center) < reach * reach
    }

    fn box_overlaps(&self, other: &Self) -> bool {
        let reach = self.radius + other.radius;
        self.entity != other.entity && (self.center - other.center).abs().max_element() < reach
    }

    fn hits(&self, other: &Self) -> bool {
        self.layers.detects & other.layers.member_of != 0
            && self.owner != other.owner
            && self.overlaps(other)
    }
}

/// What one circle has to do with those of one kind.
#[derive(Clone, Copy, Default)]
struct Tally {
    boxes: usize,
    overlaps: usize,
    /// Whether it would have a hit with one, in either direction, if none were shed.
    is_due_a_hit: bool,
    has_a_hit: bool,
}

fn circles(world: &mut World) -> Vec<Circle> {
    let mut rows = world.query::<(EntityRef, &Collider, &Transform)>();
    let mut kinds = Vec::new();
    let circles = rows.iter(world).map(|(parts, collider, transform)| {
        let &ColliderShape::Circle { radius } = collider.shape() else {
            panic!("{collider:?} is no circle");
        };
        let layers: HitLayers = parts.get().copied().unwrap_or_default();
        if !kinds.contains(&layers) {
            kinds.push(layers);
        }
        Circle {
            entity: parts.id(),
            center: transform.translation.xy(),
            radius,
            layers,
            owner: parts.get::<HitOwner>().map_or(parts.id(), |it| it.0),
            kind: kinds.iter().position(|&it| it == layers).unwrap(),
        }
    });
    let mut circles: Vec<_> = circles.collect();
    circles.sort_by_key(|circle| circle.entity);
    circles
}

/// Checks the last pass, and gives the number of hits that it shed.
#[track_caller]
pub fn assert_follows_the_rule(game: &mut Game) -> usize {
    let (circles, max_hits) = (circles(game), game.settings().max_hits);
    let (mut tallies, mut exact) = (vec![[Tally::default(); 32]; circles.len()], 0);
    for (a, tallies) in circles.iter().zip(&mut tallies) {
        for b in circles.iter().filter(|b| a.box_overlaps(b)) {
            let tally = &mut tallies[b.kind];
            tally.boxes += 1;
            tally.overlaps += usize::from(a.overlaps(b));
            tally.is_due_a_hit |= a.hits(b) || b.hits(a);
            exact += usize::from(a.hits(b));
        }
    }

    let place = |entity| circles.binary_search_by_key(&entity, |it| it.entity);
    for hit in game.hits().iter() {
        let [a, b] = [hit.entity, hit.other].map(|entity| place(entity).unwrap());
        assert!(circles[a].hits(&circles[b]), "{hit:?} is no hit");
        tallies[a][circles[b].kind].has_a_hit = true;
        tallies[b][circles[a].kind].has_a_hit = true;
    }

    let share = max_hits / circles.len();
    let most_boxes = 128.max(16 * max_hits / circles.len());
    let is_crowded = |tally: Tally| tally.overlaps >= share.max(64) || tally.boxes > most_boxes;
    for (a, own) in circles.iter().zip(&tallies) {
        let has_its_share = own.iter().all(|it| it.has_a_hit == it.is_due_a_hit);
        assert!(has_its_share, "{} has lost all its hits", a.entity);
        for (b, others) in circles.iter().zip(&tallies) {
            let may_be_shed = is_crowded(own[b.kind]) && is_crowded(others[a.kind]);
            if !may_be_shed && a.hits(b) {
                let (a, b) = (a.entity, b.entity);
                assert!(game.hits().contains(a, b), "{a} has lost its hit on {b}");
            }
        }
    }
    let shed = exact - game.hits().len();
    assert_eq!(game.stats().overflowed, shed > 0, "{shed} are shed");
    shed
}
