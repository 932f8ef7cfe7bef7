//! Every query, against a scan of all colliders with the oracle's geometry.

use bevy::math::DVec2;

use crate::oracle::{Region, between};
use crate::queries::*;

const REACH: f32 = 16.0;

/// The oracle decides nothing that is closer than this.
const MARGIN: f64 = 1e-3;

/// A collider that the filter allows.
struct Allowed<'a> {
    entity: Entity,
    body: &'a Body,
    region: &'a Region,
}

/// Calls `check` with random filters, and the colliders that each allows. It returns how many results
/// it checked, which must not be few.
fn for_each_filter(
    seed: u64,
    rounds: usize,
    check: impl Fn(&mut Rng, &SpatialQuery, SpatialFilter, &[Allowed]) -> usize,
) {
    let (rng, mut level) = (&mut Rng::with_seed(seed), Level::new());
    let bodies = level.scatter(rng, 64, REACH);
    let regions: Vec<_> = bodies.iter().map(|(.., body)| body.region()).collect();
    let mut results = 0;
    for _ in 0..rounds {
        let (mask, remainder) = (rng.u32(1..8), rng.u32(..8));
        let excluded = [(); 4].map(|()| bodies[rng.usize(..bodies.len())].0);
        let predicate = |entity: Entity| entity.index_u32() % 4 != remainder;
        let allowed: Vec<_> = (bodies.iter().zip(&regions))
            .filter(|&(&(entity, layers, _), _)| {
                layers & mask != 0 && !excluded.contains(&entity) && predicate(entity)
            })
            .map(|((entity, _, body), region)| Allowed {
                entity: *entity,
                body,
                region,
            })
            .collect();
        let filter = SpatialFilter::layers(mask)
            .excluding(&excluded)
            .matching(&predicate);
        results += level.ask(|space| check(rng, space, filter, &allowed));
    }
    assert!(results > rounds / 3, "only {results} results");
}

/// Checks that `found` holds, once each, just the colliders whose gap is negative.
#[track_caller]
fn check_set(found: &[Entity], allowed: &[Allowed], gap: impl Fn(&Allowed) -> f64) -> usize {
    let mut known = 0;
    for collider in allowed {
        let (times, gap) = (
            found
                .iter()
                .filter(|&&entity| entity == collider.entity)
                .count(),
            gap(collider),
        );
        let is_right = times == usize::from(gap < 0.0) || (times <= 1 && gap.abs() <= MARGIN);
        assert!(
            is_right,
            "found {times} times with a gap of {gap}: {:?}",
            collider.body
        );
        known += times;
    }
    assert_eq!(known, found.len(), "the filter let another through");
    known
}

fn random_body(rng: &mut Rng) -> Body {
    let (kind, position) = (rng.usize(..KINDS), point_within(rng, REACH));
    Body::random(rng, kind, position)
}

fn region_of<'a>(entity: Entity, allowed: &[Allowed<'a>]) -> &'a Region {
    allowed
        .iter()
        .find(|collider| collider.entity == entity)
        .unwrap()
        .region
}

#[test]
fn at_point_finds_what_holds_the_point() {
    for_each_filter(1, 300, |rng, space, filter, allowed| {
        let corners: Vec<_> = allowed[rng.usize(..allowed.len())]
            .region
            .corners()
            .collect();
        let point = rng.choice(corners).unwrap().as_vec2() + point_within(rng, 0.1);
        let found: Vec<_> = space.at_point(point, filter).collect();
        assert!(found.is_sorted_by_key(|entity| entity.index_u32()));
        check_set(&found, allowed, |collider| collider.region.gap(point))
    });
}

#[test]
fn overlapping_and_contacts_find_what_a_shape_overlaps() {
    for_each_filter(2, 40, |rng, space, filter, allowed| {
        let mut body = random_body(rng);
        body.scale.y *= [1.0, 8.0][rng.usize(..2)];
        let (shape, pose, region) = (&body.collider, body.transform(), body.region());
        let found: Vec<_> = space.overlapping(shape, pose, filter).collect();
        assert!(found.is_sorted_by_key(|entity| entity.index_u32()));
        assert!(
            space
                .contacts(shape, pose, filter)
                .map(|(entity, _)| entity)
                .eq(found.iter().copied())
        );
        for (entity, contact) in space.contacts(shape, pose, filter) {
            let gap_after = region_of(entity, allowed)
                .moves_of(&region)
                .gap(contact.normal * contact.depth);
            assert!(gap_after.abs() <= MARGIN, "{contact:?} leaves {gap_after}");
        }
        check_set(&found, allowed, |collider| {
            collider.region.moves_of(&region).gap(Vec2::ZERO)
        })
    });
}

#[test]
fn rays_find_what_they_cross_nearest_first() {
    for_each_filter(3, 100, |rng, space, filter, allowed| {
        let (origin, way, length) = (
            point_within(rng, REACH),
            direction(rng),
            between(rng, 1.0, 40.0),
        );
        let after = |distance: f32| (origin + way * distance).as_dvec2();
        let hits: Vec<_> = space.ray_hits(origin, way * 3.0, length, filter).collect();
        assert!(hits.is_sorted_by_key(|hit| hit.distance));
        assert_eq!(
            space.cast_ray(origin, way * 3.0, length, filter),
            hits.first().copied()
        );
        for hit in &hits {
            let region = region_of(hit.entity, allowed);
            assert!(
                hit.point.as_dvec2().distance(after(hit.distance)) <= MARGIN,
                "{hit:?}"
            );
            assert!(region.gap(hit.point) <= MARGIN, "{hit:?}");
            assert!(
                hit.distance == 0.0 || region.path_gap(after(0.0), after(hit.distance)) >= -MARGIN,
                "{hit:?}"
            );
        }
        let found: Vec<_> = hits.iter().map(|hit| hit.entity).collect();
        check_set(&found, allowed, |collider| {
            collider.region.path_gap(after(0.0), after(length))
        })
    });
}

#[test]
fn a_cast_shape_goes_as_far_as_it_can() {
    for_each_filter(4, 40, |rng, space, filter, allowed| {
        let (body, way, length) = (random_body(rng), direction(rng), between(rng, 1.0, 40.0));
        let hit = space.cast_shape(&body.collider, body.transform(), way, length, filter);
        let (region, travel) = (body.region(), way * hit.map_or(length, |hit| hit.distance));
        if let Some(hit) = hit {
            assert!(hit.distance <= length);
            assert!(
                region_of(hit.entity, allowed).moves_of(&region).gap(travel) <= MARGIN,
                "{hit:?}"
            );
        }
        for collider in allowed.iter().filter(|_| travel != Vec2::ZERO) {
            let gap = collider
                .region
                .moves_of(&region)
                .path_gap(DVec2::ZERO, travel.as_dvec2());
            assert!(gap >= -MARGIN, "{body:?} went through {:?}", collider.body);
        }
        usize::from(hit.is_some())
    });
}

#[test]
fn the_nearest_are_those_that_a_scan_finds() {
    for_each_filter(5, 200, |rng, space, filter, allowed| {
        let Question {
            point, range, k, ..
        } = Question::random(rng, 2.0 * REACH);
        let to = MEASURES[rng.usize(..2)];
        let center = |collider: &Allowed| match *collider.body.collider.shape() {
            ColliderShape::Segment { a, b } => collider.body.to_world(a.midpoint(b).as_dvec2()),
            _ => collider.body.to_world(DVec2::ZERO),
        };
        let distance = |collider: &Allowed| match to {
            DistanceTo::Center => center(collider).distance(point.as_dvec2()),
            _ => collider.region.gap(point).max(0.0),
        };

        let found: Vec<_> = space.k_nearest(point, k, range, to, filter).collect();
        assert!(found.len() <= k);
        assert!(
            found.is_sorted_by_key(|neighbor| (neighbor.distance, neighbor.entity.index_u32()))
        );
        assert_eq!(
            space.nearest(point, range, to, filter),
            found.first().copied()
        );
        for neighbor in &found {
            let collider = allowed
                .iter()
                .find(|collider| collider.entity == neighbor.entity)
                .unwrap();
            assert!(
                (distance(collider) - f64::from(neighbor.distance)).abs() <= MARGIN,
                "{neighbor:?}"
            );
            assert!(
                center(collider).distance(neighbor.center.as_dvec2()) <= MARGIN,
                "{neighbor:?}"
            );
        }
        let limit = found.get(k - 1).map_or(range, |last| last.distance);
        let entities: Vec<_> = found.iter().map(|neighbor| neighbor.entity).collect();
        check_set(&entities, allowed, |collider| {
            distance(collider) - f64::from(limit)
        })
    });
}

#[test]
fn answers_do_not_depend_on_settings_or_archetypes() {
    #[derive(Component)]
    struct Marker;

    let answers_with = |change: &dyn Fn(&mut CollisionSettings), has_markers: bool| {
        let (rng, mut level) = (&mut Rng::with_seed(6), Level::new());
        change(&mut level.world_mut().resource_mut());
        let bodies = level.scatter(rng, 1500, 60.0);
        // Many of these tie.
        let tiles = (0..400_u16).map(|i| Vec2::new((i % 20).into(), (i / 40).into()) * 4.0);
        let tiles: Vec<_> = tiles
            .map(|place| level.spawn(place, Collider::rectangle(4.0, 4.0)))
            .collect();
        for &entity in bodies
            .iter()
            .map(|(entity, ..)| entity)
            .chain(&tiles)
            .step_by(3)
            .filter(|_| has_markers)
        {
            level.world_mut().entity_mut(entity).insert(Marker);
        }
        let questions = (0..150).map(|_| Question::random(rng, 60.0));
        level.pass_and_ask(|space| {
            questions
                .flat_map(|question| question.answers(space, ALL))
                .collect::<Vec<_>>()
        })
    };
    let expected = answers_with(&|_| {}, false);
    assert!(expected.len() > 3000);
    assert!(answers_with(&|_| {}, true) == expected);
    for level in [0, 3, 15] {
        assert!(
            answers_with(
                &|settings| settings.level = QuadtreeLevel::Fixed(level),
                false
            ) == expected,
            "level {level}"
        );
    }
    for broad_phase in [BroadPhase::Grid, BroadPhase::BruteForce] {
        assert!(
            answers_with(&|settings| settings.broad_phase = broad_phase, false) == expected,
            "{broad_phase:?}"
        );
    }
    assert!(
        answers_with(
            &|settings| settings.instruction_set = InstructionSet::Baseline,
            false
        ) == expected
    );
}
