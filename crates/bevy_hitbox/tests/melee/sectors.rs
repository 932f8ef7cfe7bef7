//! Sectors of every angle up to a full turn, held to an oracle that draws them as fine polygons.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy::math::DVec2;

use crate::melee::*;
use crate::oracle::{self, Body, Region, between, direction, point_within};

/// Far more than the oracle's polygons fall short by, and far less than a coarse outline would.
const SLACK: f64 = 2e-4;

/// The oracle's last kind of shape.
const POLYLINE: usize = oracle::KINDS - 1;

/// On each half of the arc.
const CORNERS: u16 = 1024;

/// The angles at which a sector is made of other parts than just beside them.
const SPECIAL_ANGLES: [f32; 7] = [
    0.0,
    FRAC_PI_2.next_down(),
    FRAC_PI_2,
    FRAC_PI_2.next_up(),
    PI.next_down(),
    PI,
    7.0,
];

struct Sector {
    body: Body,
    /// The left one and the right one, which are convex.
    halves: [Region; 2],
    is_convex: bool,
}

impl Sector {
    /// It may be turned, mirrored, stretched, offset, or flat.
    fn random(rng: &mut Rng) -> Self {
        let (radius, any_angle) = (between(rng, 0.5, 6.0), between(rng, 0.0, PI));
        let half_angle = *SPECIAL_ANGLES.get(rng.usize(..21)).unwrap_or(&any_angle);
        let pose = Body::random(rng, 0, Vec2::ZERO);
        let posed = |collider: Collider| Body {
            collider: collider.with_offset(pose.collider.offset()),
            ..pose.clone()
        };
        let halves = [-1.0, 1.0].map(|side: f32| {
            let step = side * half_angle.min(PI) / f32::from(CORNERS);
            let arc = (0..=CORNERS).map(|it| Vec2::from_angle(step * f32::from(it)).perp());
            let points = arc.map(|it| it * radius).chain([Vec2::ZERO]).collect();
            posed(Collider::new(ColliderShape::ConvexPolygon { points })).region()
        });
        Self {
            body: posed(Collider::sector(radius, half_angle)),
            halves,
            is_convex: half_angle <= FRAC_PI_2 || half_angle >= PI,
        }
    }

    fn gap(&self, point: Vec2) -> f64 {
        self.halves[0].gap(point).min(self.halves[1].gap(point))
    }

    /// Tells how near `other` comes as it moves from one shift to another. An overlap is negative.
    fn path_gaps(&self, other: &Body) -> impl Fn(Vec2, Vec2) -> f64 + use<> {
        let other = other.region();
        let [left, right] = self.halves.each_ref().map(|half| half.moves_of(&other));
        move |from, to| {
            let (from, to) = (from.as_dvec2(), to.as_dvec2());
            left.path_gap(from, to).min(right.path_gap(from, to))
        }
    }

    fn spawn(&self, game: &mut Game) -> Entity {
        game.add((self.body.collider.clone(), self.body.transform()))
    }
}

#[test]
fn points_distances_and_bounds_are_exact() {
    let (mut game, rng, mut inside) = (Game::new(), &mut Rng::with_seed(1), 0);
    for _ in 0..150 {
        let sector = Sector::random(rng);
        let (body, entity) = (&sector.body, sector.spawn(&mut game));
        game.pass();
        game.ask(|space| {
            for point in (0..20).map(|_| point_within(rng, 5.0)) {
                let gap = sector.gap(point);
                let is_inside = space.at_point(point, ALL).count() == 1;
                assert!(gap.abs() < SLACK || is_inside == (gap < 0.0), "{body:?}");
                let nearest = space.nearest(point, 99.0, DistanceTo::Surface, ALL);
                let error = f64::from(nearest.unwrap().distance) - gap.max(0.0);
                assert!(error.abs() < SLACK, "{point} {body:?}");
                inside += usize::from(is_inside);
            }
        });
        game.despawn(entity);

        let corners = || sector.halves.iter().flat_map(Region::corners);
        let expected = [DVec2::min, DVec2::max].map(|most| corners().reduce(most).unwrap());
        let bounds = body.collider.bounds(body.transform()).unwrap();
        for (found, expected) in [bounds.min, bounds.max].into_iter().zip(expected) {
            assert!(found.as_dvec2().abs_diff_eq(expected, SLACK), "{body:?}");
        }
    }
    assert!(inside > 300, "{inside}");
}

#[test]
fn hits_contacts_and_casts_of_every_shape_are_exact() {
    let (mut game, rng) = (Game::new(), &mut Rng::with_seed(2));
    let (mut hits, mut stops) = (0, 0);
    for kind in (0..oracle::KINDS).cycle().take(400) {
        let (sector, spot) = (Sector::random(rng), point_within(rng, 7.0));
        let other = Body::random(rng, kind, spot);
        let (path_gap, pair) = (sector.path_gaps(&other), (&sector.body, &other));
        let entity = sector.spawn(&mut game);
        let visitor = game.add((other.collider.clone(), other.transform()));
        game.pass();

        let gap = path_gap(Vec2::ZERO, Vec2::ZERO);
        let is_hit = game.hits().contains(visitor, entity);
        assert!(gap.abs() < SLACK || is_hit == (gap < 0.0), "{pair:?}");
        let way = (point_within(rng, 3.0) - spot).normalize_or(direction(rng));
        game.ask(|space| {
            if is_hit {
                let contact = space.contact(visitor, entity).unwrap();
                let push = contact.normal * contact.depth;
                // Only the way out of a convex shape is sure to be the shortest.
                let is_convex = sector.is_convex && kind != POLYLINE;
                let allowed = -SLACK..if is_convex { SLACK } else { 0.05 };
                let gap = path_gap(push, push);
                assert!(allowed.contains(&gap), "{gap} {contact:?} {pair:?}");
                hits += 1;
                return;
            }
            let filter = ALL.excluding_owner(visitor);
            let stop = space.cast_shape(&other.collider, other.transform(), way, 30.0, filter);
            let gap = path_gap(Vec2::ZERO, way * stop.map_or(30.0, |it| it.distance));
            assert!(gap > -SLACK, "{way} {stop:?} {pair:?}");
            assert!(stop.is_none() || gap < SLACK, "{way} {stop:?} {pair:?}");
            stops += usize::from(stop.is_some());
        });
        game.despawn(entity);
        game.despawn(visitor);
    }
    assert!(hits > 60 && stops > 120, "{hits} {stops}");
}

#[test]
fn rays_and_other_sectors_meet_it_on_its_border() {
    let (mut game, rng, mut stops) = (Game::new(), &mut Rng::with_seed(3), [0; 2]);
    for _ in 0..150 {
        let (sector, other) = (Sector::random(rng), Sector::random(rng));
        let (entity, pair) = (sector.spawn(&mut game), (&sector.body, &other.body));
        game.pass();
        let start = direction(rng) * 30.0;
        let way = (point_within(rng, 3.0) - start).normalize();
        let pose = other.body.transform().with_translation(start.extend(0.0));
        let found = game.ask(|space| {
            let of_sector = space.cast_shape(&other.body.collider, pose, way, 60.0, ALL);
            [space.cast_ray(start, way, 60.0, ALL), of_sector]
        });
        game.despawn(entity);

        let point = Body {
            collider: Collider::point(),
            ..other.body.clone()
        };
        let movers = [&[point.region()][..], &other.halves];
        for ((stop, mover), stops) in found.into_iter().zip(movers).zip(&mut stops) {
            let end = start + way * stop.map_or(60.0, |it| it.distance);
            let moves = (sector.halves.iter())
                .flat_map(|half| mover.iter().map(|part| half.moves_of(part)));
            let gaps = moves.map(|it| it.path_gap(start.as_dvec2(), end.as_dvec2()));
            let gap = gaps.fold(f64::INFINITY, f64::min);
            assert!(gap > -SLACK, "{start} {way} {stop:?} {pair:?}");
            assert!(stop.is_none() || gap < SLACK, "{stop:?} {pair:?}");
            *stops += usize::from(stop.is_some());
        }
    }
    assert!(stops.iter().all(|&count| count > 50), "{stops:?}");
}

#[test]
fn a_wide_one_has_no_seam_and_a_full_one_no_notch() {
    let covers = |half_angle: f32, point: Vec2| {
        Collider::sector(10.0, half_angle).overlaps(Vec2::ZERO, &Collider::point(), point)
    };
    for half_angle in [1.0, FRAC_PI_2, 2.0, 3.0, 3.1, PI, 7.0] {
        let spokes = (-9..=9_i8).map(|it| half_angle.min(PI) * f32::from(it) / 10.0);
        let mut inside = spokes.map(|angle| Vec2::from_angle(angle).perp() * 5.0);
        assert!(inside.all(|point| covers(half_angle, point)));
        for in_the_notch in [Vec2::ZERO, Vec2::NEG_Y * 5.0] {
            assert_eq!(covers(half_angle, in_the_notch), half_angle >= PI);
        }
    }
}

#[test]
fn it_is_bevys_sector() {
    let sector = CircularSector::new(4.0, 2.5);
    let collider = Collider::from(sector);
    assert_eq!(collider.shape(), Collider::sector(4.0, 2.5).shape());
    let bounds = collider.bounds(Vec2::ZERO).unwrap();
    assert_eq!(bounds.max.y, sector.arc.midpoint().y);
    assert!((bounds.min.y - sector.arc.left_endpoint().y).abs() < 1e-5);
}

#[test]
fn one_with_a_bad_radius_or_angle_is_skipped() {
    let mut game = Game::new();
    game.add(Collider::circle(9.0));
    for bad in [-1.0, f32::NAN, f32::INFINITY] {
        game.add(Collider::sector(bad, 1.0));
        game.add(Collider::sector(1.0, bad));
    }
    game.pass().assert_none();
    assert_eq!(game.stats().skipped, 6);
}
