use fastrand::Rng;
use hitbox_broadphase::*;

use crate::crowd::{LEVELS, Thing, crowd, fill, random_box};

/// Calls `check` several times for each crowd, level and instruction set, with a random box.
fn for_each_case(mut check: impl FnMut(&Index, &[Thing], Aabb, &mut Rng)) {
    let mut index = Index::default();
    for seed in 0..35 {
        let (things, rng) = (crowd(seed), &mut Rng::with_seed(seed));
        for instruction_set in InstructionSet::available() {
            index.set_instruction_set(instruction_set);
            fill(&mut index, &things);
            for level in LEVELS {
                index.set_level(level);
                (0..4).for_each(|_| check(&index, &things, random_box(rng, seed % 7), rng));
            }
        }
    }
}

fn random_mask(rng: &mut Rng) -> u32 {
    [u32::MAX, 1, rng.u32(..256)][rng.usize(..3)]
}

fn on_layers(things: &[Thing], mask: u32) -> impl Iterator<Item = &Thing> {
    things
        .iter()
        .filter(move |thing| thing.layers.member_of & mask != 0)
}

#[test]
fn a_region_finds_what_it_touches() {
    let mut total = 0;
    for_each_case(|index, things, region, rng| {
        let mask = random_mask(rng);
        let touches = |bounds: Aabb| {
            (0..2).all(|axis| {
                bounds.min[axis] <= region.max[axis] && region.min[axis] <= bounds.max[axis]
            })
        };
        let expected: Vec<_> = on_layers(things, mask)
            .filter(|thing| touches(thing.bounds))
            .map(|thing| thing.id)
            .collect();
        let mut found = Vec::new();
        index
            .space(SpaceId(0))
            .touching(region, mask, |id| found.push(id));
        found.sort();
        assert_eq!(found, expected);
        total += found.len();
    });
    assert!(total > 2000 * InstructionSet::available().count());
}

/// How far the cast goes before it touches `bounds`, grown by `margin`.
fn first_touch(cast: &Cast, bounds: Aabb, margin: f64) -> Option<f64> {
    let (mut enter, mut leave) = (0.0_f64, f64::from(cast.max_distance));
    for axis in 0..2 {
        let margin = margin * f64::from(1.0 + bounds.max[axis].abs() + cast.start.max[axis].abs());
        let near = f64::from(bounds.min[axis]) - f64::from(cast.start.max[axis]) - margin;
        let far = f64::from(bounds.max[axis]) - f64::from(cast.start.min[axis]) + margin;
        let rate = f64::from(cast.direction[axis]);
        if rate != 0.0 {
            enter = enter.max((near / rate).min(far / rate));
            leave = leave.min((near / rate).max(far / rate));
        } else if near > 0.0 || far < 0.0 {
            return None;
        }
    }
    (enter <= leave).then_some(enter)
}

#[test]
fn a_cast_visits_what_it_touches_and_little_else() {
    let mut total = 0;
    for_each_case(|index, things, mut start, rng| {
        if rng.bool() {
            start.max = start.min;
        }
        let direction =
            [[1.0, 0.0], [0.0, -1.0], [0.6, 0.8], [-rng.f32(), rng.f32()]][rng.usize(..4)];
        let cast = Cast {
            start,
            direction,
            max_distance: [40.0, f32::INFINITY][rng.usize(..2)],
        };
        let mask = random_mask(rng);
        let mut visited = Vec::new();
        index.space(SpaceId(0)).cast(cast, mask, |id| {
            visited.push(id);
            f32::INFINITY
        });
        visited.sort();
        for thing in on_layers(things, mask) {
            let is_visited = visited.binary_search(&thing.id).is_ok();
            assert!(
                first_touch(&cast, thing.bounds, if is_visited { 1e-4 } else { 0.0 }).is_some()
                    == is_visited
            );
        }
        total += visited.len();

        let distance =
            |thing: &Thing| first_touch(&cast, thing.bounds, 0.0).unwrap_or(f64::INFINITY) as f32;
        let mut first = f32::INFINITY;
        index.space(SpaceId(0)).cast(cast, mask, |id| {
            first = first.min(distance(
                &things[things.partition_point(|thing| thing.id < id)],
            ));
            first
        });
        assert_eq!(
            first,
            on_layers(things, mask)
                .map(distance)
                .fold(f32::INFINITY, f32::min)
        );
    });
    assert!(total > 2000 * InstructionSet::available().count());
}

/// Each box is its own shape, ranked by its id.
struct Rectangles<'a>(&'a [Thing]);

impl Shapes for Rectangles<'_> {
    fn anchor(&self, id: BoxId) -> Anchor {
        let bounds = self.0[self.0.partition_point(|thing| thing.id < id)].bounds;
        Anchor {
            center: center(bounds),
            bounding_radius: f32::INFINITY,
            rank: id.to_bits(),
        }
    }

    fn distance(&self, _: BoxId, _: [f32; 2]) -> Option<f32> {
        None
    }
}

fn center(bounds: Aabb) -> [f32; 2] {
    [0, 1].map(|axis| bounds.min[axis].midpoint(bounds.max[axis]))
}

#[test]
fn the_nearest_are_those_of_a_full_sort() {
    let (mut total, mut found) = (0, Vec::new());
    for_each_case(|index, things, region, rng| {
        let query = NearestQuery {
            point: region.min,
            range: [0.0, 20.0, f32::INFINITY][rng.usize(..3)],
            mask: random_mask(rng),
            partition: Partition::ALL.get(rng.usize(..12)).copied(),
            count: [1, 1, 5, 100, usize::MAX][rng.usize(..5)],
            measure: [Measure::Surface, Measure::Center][rng.usize(..2)],
        };
        let accept = |id: BoxId| id.slot() % 5 != 3;
        index
            .space(SpaceId(0))
            .nearest(&query, &Rectangles(things), accept, &mut found);

        let squared = |thing: &Thing| {
            let [x, y] = [0, 1].map(|axis| {
                let nearest = match query.measure {
                    Measure::Surface => {
                        query.point[axis].clamp(thing.bounds.min[axis], thing.bounds.max[axis])
                    }
                    _ => center(thing.bounds)[axis],
                };
                nearest - query.point[axis]
            });
            x * x + y * y
        };
        let mut expected: Vec<_> = on_layers(things, query.mask)
            .filter(|thing| {
                query
                    .partition
                    .is_none_or(|only| thing.id.partition() == only)
            })
            .map(|thing| (squared(thing), thing.id))
            .filter(|&(squared, id)| {
                accept(id) && squared.is_finite() && squared.sqrt() <= query.range
            })
            .collect();
        let key = |squared: f32| {
            if query.measure == Measure::Center {
                squared
            } else {
                squared.sqrt()
            }
        };
        expected.sort_by(|a, b| key(a.0).total_cmp(&key(b.0)));
        expected.truncate(query.count);
        let expected = expected
            .iter()
            .map(|&(squared, id)| (squared.sqrt(), key(squared), id));
        assert!(
            found
                .iter()
                .map(|neighbor| (neighbor.distance, neighbor.score, neighbor.id))
                .eq(expected),
            "{query:?}"
        );
        total += found.len();
    });
    assert!(total > 2000 * InstructionSet::available().count());
}

#[test]
fn a_search_in_a_pile_looks_at_few_of_its_boxes() {
    let bounds = Aabb {
        min: [0.0; 2],
        max: [4.0; 2],
    };
    let thing = |slot| Thing {
        id: BoxId::new(Partition::Moving, slot),
        bounds,
        layers: Layers::default(),
    };
    let things: Vec<_> = (0..20_000).map(thing).collect();
    let mut index = Index::default();
    fill(&mut index, &things);
    for measure in [Measure::Surface, Measure::Center] {
        let query = NearestQuery {
            point: [2.0; 2],
            range: 100.0,
            mask: 1,
            partition: None,
            count: 5,
            measure,
        };
        let (mut looked_at, mut found) = (0, Vec::new());
        let accept = |_| {
            looked_at += 1;
            true
        };
        index
            .space(SpaceId(0))
            .nearest(&query, &Rectangles(&things), accept, &mut found);
        assert!(found.iter().map(|neighbor| neighbor.id.slot()).eq(0..5));
        assert!(looked_at < 100, "{looked_at}");
    }
}

#[test]
fn a_neighbor_is_within_a_range_of_just_its_distance() {
    let (rng, mut index, mut found) = (&mut Rng::with_seed(1), Index::default(), Vec::new());
    for measure in [Measure::Surface, Measure::Center].repeat(100) {
        let things = [Thing {
            id: BoxId::new(Partition::Moving, 0),
            bounds: random_box(rng, 1),
            layers: Layers::default(),
        }];
        fill(&mut index, &things);
        let mut distance_within = |range| {
            let query = NearestQuery {
                point: [-1.0; 2],
                range,
                mask: 1,
                partition: None,
                count: 1,
                measure,
            };
            index
                .space(SpaceId(0))
                .nearest(&query, &Rectangles(&things), |_| true, &mut found);
            found.first().map(|neighbor| neighbor.distance)
        };
        let distance = distance_within(f32::INFINITY).unwrap();
        assert_eq!(distance_within(distance), Some(distance));
        assert_eq!(distance_within(distance.next_down()), None);
    }
}
