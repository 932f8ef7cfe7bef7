//! Over a million random steps through random rooms.

use bevy::ecs::system::SystemState;
use bevy::math::DVec2;

use crate::levels::models::clearance::Solid;
use crate::levels::models::rooms::{Pilot, Room, Setting, any_body};
use crate::levels::*;

const ROOMS: u64 = 130;
const BODIES: usize = 16;
const STEPS: usize = 125;

/// One move of a body that started clear.
struct Step<'a> {
    room: &'a Room,
    /// The body at the origin.
    body: &'a Solid,
    settings: SlideSettings,
    start: DVec2,
    end: DVec2,
    motion: DVec2,
    rounding: f64,
}

impl Step<'_> {
    fn is_top_down(&self) -> bool {
        self.settings.up == SlideSettings::top_down().up
    }

    fn ends_inside(&self) -> bool {
        self.room.depth_of(&self.body.moved(self.end)) > self.rounding
    }

    /// The longest way that the body may take, with following a floor down and stepping up.
    fn allowance(&self) -> f64 {
        let asked = self.motion.length();
        let SlideSettings {
            max_slope,
            snap,
            step_height,
            ..
        } = self.settings;
        let follows_floor = !self.is_top_down() && self.motion.y <= 0.0;
        let drop = f64::from(snap) + self.motion.x.abs() * f64::from(max_slope.tan());
        let stairs = 1.0 + (self.motion.x.abs() / f64::from(self.room.setting.unit) * 2.0).floor();
        let climb = 2.0 * f64::from(step_height) * stairs;
        asked + self.rounding + climb + if follows_floor { drop } else { 0.0 }
    }

    fn goes_too_far(&self) -> bool {
        let moved = self.end - self.start;
        moved.length() > self.allowance() || moved.x.abs() > self.motion.length() + self.rounding
    }

    fn passes_through(&self) -> bool {
        let (min, max) = (self.start.min(self.end), self.start.max(self.end));
        let mut near = self.room.solids.iter().filter(|it| it.is_near(min, max));
        near.any(|solid| solid.detour(self.start, self.end) > self.allowance())
    }

    /// Whether it stays put, though a way is open within 60° of where it is pushed. A crack that
    /// leaves no room for rounding is no way.
    fn sticks(&self) -> bool {
        let short = self
            .motion
            .clamp_length_max(0.2 * f64::from(self.room.setting.unit));
        let stays = self.start.distance(self.end) < 0.02 * short.length();
        let is_judged = self.is_top_down() && short.length() > 3.0 * self.rounding;
        if !stays || !is_judged || self.room.has_one_way_cells() {
            return false;
        }
        let body = self.body.moved(self.start);
        [-60.0_f64, -45.0, -20.0, 0.0, 20.0, 45.0, 60.0]
            .iter()
            .any(|degrees| {
                let way = DVec2::from_angle(degrees.to_radians()).rotate(short);
                let has_room = [
                    DVec2::ZERO,
                    DVec2::ONE,
                    DVec2::NEG_ONE,
                    DVec2::ONE.perp(),
                    -DVec2::ONE.perp(),
                ]
                .map(|aside| {
                    body.moved(way + aside * self.rounding)
                        .grown(self.rounding / 2.0)
                })
                .iter()
                .any(|end| self.room.depth_of(end) == 0.0);
                // Nor is one that rounding would close, where corner meets corner.
                let is_open = |aside: &DVec2| {
                    let body = body.moved(aside * self.rounding);
                    self.room.depth_of(&body.swept(way)) <= self.room.depth_of(&body) + 1e-9
                };
                has_room && [DVec2::ZERO, short.normalize()].iter().all(is_open)
            })
    }
}

/// Whether the library itself finds the body in anything but one-way cells.
fn overlaps_a_solid(world: &World, space: &SpatialQuery, walker: &Walker) -> bool {
    let Walker {
        shape, position, ..
    } = walker;
    space.overlapping(shape, *position, ALL).any(|entity| {
        let ColliderShape::Tiles(map) = world.get::<Collider>(entity).unwrap().shape() else {
            return true;
        };
        let tile = |part| map.get(map.cell_of_part(part).unwrap());
        (space.parts(entity, shape, *position)).any(|part| tile(part) != Some(HitTile::OneWay))
    })
}

/// Whether the body is in a solid, though a place in `f32` beside it is not. A gap that it only just
/// fits may have no such place.
fn could_be_clear(world: &World, space: &SpatialQuery, walker: &Walker) -> bool {
    let around = |it: f32| [it.next_down(), it, it.next_up()];
    let Vec2 { x, y } = walker.position;
    let is_clear = |position| {
        let walker = Walker {
            position,
            ..walker.clone()
        };
        walker.is_clear(space)
    };
    overlaps_a_solid(world, space, walker)
        && (around(x).iter()).any(|&x| around(y).iter().any(|&y| is_clear(vec2(x, y))))
}

fn roam(seed: u64, setting: Setting) {
    let (mut steps, mut blocked) = (0, 0);
    for number in 0..ROOMS {
        let rng = &mut Rng::with_seed(seed << 32 | number);
        let room = Room::random(rng, setting);
        let mut game = room.game();
        let mut state = SystemState::<SpatialQuery>::new(&mut game);
        let space = &state.get(&game).unwrap();
        for _ in 0..BODIES {
            let (shape, body) = any_body(rng, setting.unit);
            let Some(position) = room.clear_spot(rng, space, &shape) else {
                continue;
            };
            let mut pilot = Pilot::new(setting.unit);
            let mut walker = Walker::top_down(&shape, position);
            walker.settings = pilot.any_settings(rng);
            for _ in 0..STEPS {
                let start = walker.position;
                let (motion, result) = pilot.steer(rng, space, &mut walker);
                let step = Step {
                    room: &room,
                    body: &body,
                    settings: walker.settings,
                    start: start.into(),
                    end: walker.position.into(),
                    motion: motion.into(),
                    rounding: setting.rounding(17.0).into(),
                };
                let faults = [
                    (result.crushed, "is crushed"),
                    (step.ends_inside(), "ends inside"),
                    (could_be_clear(&game, space, &walker), "ends in a hit"),
                    (step.goes_too_far(), "goes too far"),
                    (step.passes_through(), "passes through"),
                    (step.sticks(), "sticks"),
                ];
                if let Some((_, fault)) = faults.iter().find(|(is_so, _)| *is_so) {
                    let reach = f64::from(setting.unit);
                    let is_near = |it: &&Solid| it.is_near(step.start - reach, step.start + reach);
                    let scenery: Vec<_> = room.solids.iter().filter(is_near).collect();
                    panic!(
                        "from {start} by {motion} it {fault}: {walker:?} {result:?} {scenery:?}"
                    );
                }
                steps += 1;
                blocked += usize::from(result.motion != motion);
            }
        }
    }
    assert!(
        steps > 250_000 && blocked > steps / 4,
        "{blocked} of {steps}"
    );
}

#[test]
fn in_pixels() {
    roam(1, Setting::PIXELS);
}

#[test]
fn in_meters() {
    roam(2, Setting::METERS);
}

#[test]
fn in_pixels_far_from_the_origin() {
    roam(3, Setting::FAR_PIXELS);
}

#[test]
fn in_meters_far_from_the_origin() {
    roam(4, Setting::FAR_METERS);
}
