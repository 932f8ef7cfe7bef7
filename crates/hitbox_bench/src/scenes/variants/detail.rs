//! Each query on ground of many corners, links, parts and cells, beside a tenth as many.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::{
    common::{outline, regular_polygon},
    game::{Answers, Game, Queries},
};

/// The length of the ground that is asked about.
const STRETCH: f32 = 800.0;
const BEDROCK: f32 = -64.0;
const SUMMIT: f32 = 32.0;
const SPOTS: usize = 8;
const PROBE_RADIUS: f32 = 20.0;
/// Above the ground, where a probe overlaps it and where one is clear.
const SUNK: f32 = 10.0;
const ALOFT: f32 = 45.0;
const DIVE: Vec2 = Vec2::new(30.0, -70.0);

/// Where the variant has its nine tenths more.
#[derive(Clone, Copy)]
pub enum Extra {
    /// In the same ground, and in the shapes that are passed to the query too.
    Near,
    /// In ground that goes on for ten times as far.
    Far,
}

#[derive(Clone, Copy)]
pub enum Ask {
    Overlaps,
    Contacts,
    Parts,
    Nearest,
    Rays,
    Casts,
    Moves,
}

/// The same hills as a polygon, a polyline, a compound and a tile map, each on a layer of its own. Each
/// is asked at a few spots, with a circle, a convex polygon and a concave one.
pub fn ground(game: &mut Game, extra: Extra, ask: Ask) {
    let (few, times) = ((game.count / 10).max(20), game.side.choose(10, 1));
    let (pieces, stretches) = match extra {
        Extra::Near => (few * times, 1),
        Extra::Far => (few, times),
    };
    let grounds: Vec<_> = (hills(pieces, stretches).into_iter().zip(0..))
        .map(|(collider, layer)| {
            let entity = game.spawn((collider, HitLayers::new(1 << layer, 0), StaticCollider));
            (entity, SpatialFilter::layers(1 << layer))
        })
        .collect();
    let corners = (pieces / 5).max(12);
    let flower = outline(corners, |angle| {
        PROBE_RADIUS - 2.0 + 2.0 * (3.0 * angle).cos()
    });
    let probes = [
        Collider::circle(PROBE_RADIUS),
        regular_polygon(corners, PROBE_RADIUS),
        Collider::polygon(flower).expect("a flower does not cross itself"),
    ];
    let spots = [(); SPOTS].map(|()| STRETCH * (0.2 + 0.6 * game.rng.f32()));

    let ask_all = move |space: SpatialQuery, mut answers: ResMut<Answers>| {
        answers.rays.clear();
        for &ground in &grounds {
            for probe in &probes {
                let at = |x: f32| ask.answer(&space, ground, probe, Vec2::new(x, height(x)));
                answers.rays.extend(spots.map(at));
            }
        }
    };
    game.app.add_systems(Queries, ask_all);
}

impl Ask {
    /// A number for what was found near this point of the `surface`.
    fn answer(
        self,
        space: &SpatialQuery,
        (ground, filter): (Entity, SpatialFilter),
        probe: &Collider,
        surface: Vec2,
    ) -> Option<f32> {
        let [sunk, aloft] = [SUNK, ALOFT].map(|height| surface + Vec2::Y * height);
        let count = |count: usize| (count > 0).then_some(count as f32);
        match self {
            // A miss is the dearer answer, since nothing ends its search early.
            Self::Overlaps => {
                let poses = [sunk, sunk.midpoint(aloft), aloft];
                let counts = poses.map(|pose| space.overlapping(probe, pose, filter).len());
                count(counts.iter().sum::<usize>() + space.at_point(sunk, filter).len())
            }
            Self::Contacts => Some(space.contacts(probe, sunk, filter).next()?.1.depth),
            Self::Parts => count(space.parts(ground, probe, sunk).len()),
            Self::Nearest => Some(
                space
                    .nearest(aloft, STRETCH, DistanceTo::Surface, filter)?
                    .distance,
            ),
            Self::Rays => Some(space.cast_ray(aloft, DIVE, STRETCH, filter)?.distance),
            Self::Casts => Some(
                space
                    .cast_shape(probe, aloft, DIVE, STRETCH, filter)?
                    .distance,
            ),
            Self::Moves => {
                let slide =
                    space.move_and_slide(probe, aloft, DIVE, &SlideSettings::top_down(), filter);
                Some(slide.wall?.distance)
            }
        }
    }
}

fn height(x: f32) -> f32 {
    let angle = TAU * x / STRETCH;
    20.0 * (3.0 * angle).sin() + 6.0 * (10.0 * angle).sin()
}

/// Each stretch has so many `pieces`, and the tile map about five times as many cells.
fn hills(pieces: usize, stretches: usize) -> [Collider; 4] {
    let surface: Vec<Vec2> = (0..=pieces * stretches)
        .map(|index| index as f32 * STRETCH / pieces as f32)
        .map(|x| Vec2::new(x, height(x)))
        .collect();
    let below = |point: Vec2| point.with_y(BEDROCK);
    let bottom = [surface[surface.len() - 1], surface[0]].map(below);
    let polygon = Collider::polygon(surface.iter().copied().chain(bottom));
    let columns = surface.windows(2).map(|top| {
        let column = Collider::convex_polygon([top[0], top[1], below(top[1]), below(top[0])]);
        (Isometry2d::IDENTITY, column.expect("a column is convex"))
    });

    let cell = (STRETCH * (SUMMIT - BEDROCK) / (5 * pieces) as f32).sqrt();
    let extent = (Vec2::new(STRETCH * stretches as f32, SUMMIT - BEDROCK) / cell).as_uvec2();
    let mut map = HitTileMap::new(extent, Vec2::splat(cell));
    for x in 0..extent.x {
        let depth = height((x as f32 + 0.5) * cell) - BEDROCK;
        for y in 0..(depth / cell).round() as u32 {
            map.set(UVec2::new(x, y), HitTile::Solid);
        }
    }
    [
        polygon.expect("hills do not cross themselves"),
        Collider::polyline(0.0, surface.iter().copied()),
        Collider::compound(columns),
        Collider::tiles(map).with_offset(Vec2::Y * BEDROCK),
    ]
}
