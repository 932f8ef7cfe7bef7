//! Random closed rooms, and bodies to move in them.

use bevy::math::DVec2;

use super::clearance::Solid;
use super::maps::{cells, center_of, random_rows, shape_of};
use super::shapes::Recipe;
use crate::levels::*;

/// How large a tile is, and where the level lies.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub unit: f32,
    pub origin: Vec2,
}

impl Setting {
    pub const PIXELS: Self = Self::new(16.0, Vec2::ZERO);
    pub const METERS: Self = Self::new(0.7, Vec2::new(-3.1, 1.3));
    pub const FAR_PIXELS: Self = Self::new(16.0, Vec2::new(100_000.0, -100_000.0));
    pub const FAR_METERS: Self = Self::new(1.0, Vec2::new(-100_000.0, 100_000.0));
    pub const ALL: [Self; 4] = [
        Self::PIXELS,
        Self::METERS,
        Self::FAR_PIXELS,
        Self::FAR_METERS,
    ];

    const fn new(unit: f32, origin: Vec2) -> Self {
        Self { unit, origin }
    }

    /// The manual's tolerance, for a body and a level that reaches this many tiles.
    pub fn rounding(&self, tiles: f32) -> f32 {
        2e-6 * tiles * self.unit + 2.0 * 2e-7 * (self.origin.length() + tiles * self.unit)
    }
}

/// A body with its origin inside it, less than two tiles high.
pub fn any_body(rng: &mut Rng, unit: f32) -> (Collider, Solid) {
    let sizes = [0.375, 0.5, between(rng, 0.15, 0.6), between(rng, 0.15, 0.6)];
    let [x, y] = [(); 2].map(|()| sizes[rng.usize(..4)] * unit);
    let solid =
        |corners: &[Vec2], radius| Solid::new(corners.iter().map(|at| at.as_dvec2()), radius);
    let convex = |corners: &[Vec2]| {
        let shape = Collider::convex_polygon(corners.to_vec()).unwrap();
        (shape, solid(corners, 0.0))
    };
    match rng.u8(..16) {
        0..5 => {
            let corners = [vec2(-x, -y), vec2(x, -y), vec2(x, y), vec2(-x, y)];
            (Collider::rectangle(2.0 * x, 2.0 * y), solid(&corners, 0.0))
        }
        5..9 => (Collider::circle(x), solid(&[Vec2::ZERO], x)),
        9..13 => {
            let ends = [Vec2::NEG_Y * y / 2.0, Vec2::Y * y / 2.0];
            (Collider::capsule(x, y), solid(&ends, x))
        }
        13 => convex(&[vec2(-x, -y), vec2(x, -y), vec2(0.0, y)]),
        14 => convex(&[vec2(0.0, -y), vec2(x, 0.0), vec2(0.0, y), vec2(-x, 0.0)]),
        _ => {
            let ends = [vec2(-x, -y) / 2.0, vec2(x, y) / 2.0];
            (Collider::polyline(x / 2.0, ends), solid(&ends, x / 2.0))
        }
    }
}

const EXTENT: UVec2 = uvec2(14, 10);

/// Scenery inside four walls that have no thickness.
pub struct Room {
    pub setting: Setting,
    pub scenery: Vec<(Recipe, Transform)>,
    pub solids: Vec<Solid>,
}

impl Room {
    pub fn random(rng: &mut Rng, setting: Setting) -> Self {
        let mut room = Self {
            setting,
            scenery: Vec::new(),
            solids: Vec::new(),
        };
        let Vec2 { x, y } = EXTENT.as_vec2() * setting.unit;
        let corners = [
            Vec2::ZERO,
            vec2(x, 0.0),
            vec2(x, y),
            vec2(0.0, y),
            Vec2::ZERO,
        ];
        for ends in corners.windows(2) {
            let wall = Collider::segment(ends[0], ends[1]);
            room.add(Recipe::Simple(wall), setting.origin, 0.0);
        }

        let size = Vec2::splat(setting.unit);
        let signs = ["#", "###//LLab_-", "###/L7Fab_|-"][rng.usize(..3)];
        let rows = random_rows(rng, EXTENT, 0.25, signs);
        match rng.u8(..6) {
            0 | 1 => room.add(Recipe::Tiles(rows, size), setting.origin, 0.0),
            2 => room.add(
                Recipe::Tiles(rows, size),
                setting.origin,
                between(rng, -0.5, 0.5),
            ),
            3 => {
                for (cell, sign) in cells(&rows) {
                    let center = setting.origin + center_of(cell, size);
                    room.add(Recipe::Simple(shape_of(sign, size)), center, 0.0);
                }
            }
            _ => (0..14).for_each(|_| room.add_clutter(rng)),
        }
        room
    }

    fn add_clutter(&mut self, rng: &mut Rng) {
        let (unit, place) = (self.setting.unit, self.any_spot(rng));
        let length = between(rng, 1.0, 8.0) * unit;
        let bar = |thickness: f32| Recipe::Simple(Collider::rectangle(length, thickness * unit));
        let recipe = match rng.u8(..6) {
            0 => Recipe::star(rng, 0.4 * unit),
            1 => bar(0.5),
            2 => bar(0.01),
            3 => Recipe::Simple(Collider::segment(Vec2::ZERO, Vec2::X * length)),
            4 => {
                let askew = Isometry2d::new(Vec2::X * unit, Rot2::radians(rng.f32()));
                Recipe::Compound(vec![(default(), bar(0.3)), (askew, bar(0.2))])
            }
            _ => {
                let radius = length / 6.0;
                let pillar = Recipe::Simple(Collider::circle(radius));
                self.scenery.push((pillar, turned(place, 0.0)));
                return self.solids.push(Solid::new([place.as_dvec2()], radius));
            }
        };
        self.add(recipe, place, between(rng, -3.0, 3.0));
    }

    fn add(&mut self, recipe: Recipe, place: Vec2, angle: f32) {
        let to_world =
            |at: &Vec2| place.as_dvec2() + DVec2::from_angle(angle.into()).rotate(at.as_dvec2());
        for (part, corners) in recipe.pieces() {
            if !is_one_way(&recipe, part) {
                self.solids
                    .push(Solid::new(corners.iter().map(to_world), 0.0));
            }
        }
        self.scenery.push((recipe, turned(place, angle)));
    }

    pub fn game(&self) -> Game {
        Game::of(
            self.scenery
                .iter()
                .map(|(recipe, pose)| (recipe.collider(), *pose)),
        )
    }

    pub fn any_spot(&self, rng: &mut Rng) -> Vec2 {
        let tiles = vec2(rng.f32(), rng.f32()) * EXTENT.as_vec2();
        self.setting.origin + tiles * self.setting.unit
    }

    /// A spot where a body is clear, if one is soon found. Some are on the lines of the grid.
    pub fn clear_spot(
        &self,
        rng: &mut Rng,
        space: &SpatialQuery,
        shape: &Collider,
    ) -> Option<Vec2> {
        let Setting { unit, origin } = self.setting;
        let spots = (0..50).map(|_| match (self.any_spot(rng), rng.bool()) {
            (spot, true) => origin + ((spot - origin) / unit * 2.0).round() * unit / 2.0,
            (spot, false) => spot,
        });
        { spots }.find(|&spot| space.overlapping(shape, spot, ALL).len() == 0)
    }

    /// How deep a body is in what is solid.
    pub fn depth_of(&self, body: &Solid) -> f64 {
        let depths = self.solids.iter().map(|solid| body.depth_in(solid));
        depths.fold(0.0, f64::max)
    }

    pub fn has_one_way_cells(&self) -> bool {
        self.scenery.iter().any(
            |(recipe, _)| matches!(recipe, Recipe::Tiles(rows, _) if rows.concat().contains('-')),
        )
    }
}

fn is_one_way(recipe: &Recipe, part: u32) -> bool {
    let is_it = |(cell, sign): (UVec2, char)| sign == '-' && cell.y * EXTENT.x + cell.x == part;
    matches!(recipe, Recipe::Tiles(rows, _) if cells(rows).any(is_it))
}

/// The input of a player who runs, turns, creeps, dashes and jumps at random.
pub struct Pilot {
    unit: f32,
    run: Vec2,
    velocity: Vec2,
}

impl Pilot {
    pub fn new(unit: f32) -> Self {
        Self {
            unit,
            run: Vec2::ZERO,
            velocity: Vec2::ZERO,
        }
    }

    pub fn any_settings(&self, rng: &mut Rng) -> SlideSettings {
        if rng.bool() {
            return SlideSettings::top_down();
        }
        let mut settings = SlideSettings::platformer();
        settings.snap = [0.0, 0.25][rng.usize(..2)] * self.unit;
        settings.step_height = [0.0, 0.0, 0.3, 0.55][rng.usize(..4)] * self.unit;
        settings.drop_through = rng.u8(..8) == 0;
        settings
    }

    /// Moves the walker, and returns the motion that was asked for too.
    pub fn steer(
        &mut self,
        rng: &mut Rng,
        space: &SpatialQuery,
        walker: &mut Walker,
    ) -> (Vec2, SlideResult) {
        if self.run == Vec2::ZERO || rng.u8(..12) == 0 {
            let diagonal = vec2(rng.i8(-1..=1).into(), rng.i8(-1..=1).into());
            let way = if rng.u8(..3) == 0 {
                diagonal
            } else {
                direction(rng)
            };
            self.run =
                way * self.unit * [0.002, 0.05, 0.125, 0.2, 0.3, 0.7, 3.0, 30.0][rng.usize(..8)];
        }
        let is_top_down = walker.settings.up == SlideSettings::top_down().up;
        let falling = vec2(self.run.x, self.velocity.y - 0.03 * self.unit);
        let motion = if is_top_down { self.run } else { falling };
        let result = walker.step(space, motion);
        self.velocity = result.clip(motion);
        if result.floor.is_some() {
            self.velocity.y = self.unit
                * if rng.u8(..6) == 0 {
                    rng.f32() * 0.8
                } else {
                    0.0
                };
        }
        (motion, result)
    }
}
