//! A mover never ends in solid, or beyond it.

use crate::contact::models::maps::{cells, random_rows};
use crate::contact::models::rooms::any_body;
use crate::contact::tools::cases::Numbers;
use crate::contact::*;

const SIDE: u32 = 9;

/// Rock with closed chambers in it, many of them one cell apart.
struct Cave {
    drawing: Drawing,
    /// The cells of air, each with the number of its chamber.
    air: Vec<(IVec2, usize)>,
}

impl Cave {
    fn random(rng: &mut Rng) -> Self {
        let inner = random_rows(rng, UVec2::splat(SIDE - 2), 0.45, "#");
        let mut rows: Vec<_> = inner.iter().map(|row| format!("#{row}#")).collect();
        rows.insert(0, "#".repeat(SIDE as usize));
        rows.push(rows[0].clone());
        let rock: Vec<_> = cells(&rows).map(|(cell, _)| cell).collect();
        let all = each_with(0..SIDE, 0..SIDE).map(UVec2::from);
        let open = all.filter(|cell| !rock.contains(cell));
        let mut air: Vec<_> = open.map(|cell| cell.as_ivec2()).zip(0..).collect();
        for (a, b) in each_with(0..air.len(), 0..air.len()) {
            let ((a, kept), (b, merged)) = (air[a], air[b]);
            if a.distance_squared(b) == 1 {
                (air.iter_mut().filter(|cell| cell.1 == merged)).for_each(|cell| cell.1 = kept);
            }
        }
        let drawing = Drawing::new(&rows, CELL);
        Self { drawing, air }
    }

    /// The chambers that `bounds` reaches into or touches.
    fn chambers_at(&self, bounds: Rect) -> Vec<usize> {
        let is_reached = |&&(cell, _): &&(IVec2, usize)| {
            let min = cell.as_vec2() * CELL;
            bounds.max.cmpge(min).all() && bounds.min.cmple(min + CELL).all()
        };
        self.air
            .iter()
            .filter(is_reached)
            .map(|cell| cell.1)
            .collect()
    }
}

fn any_settings(rng: &mut Rng) -> SlideSettings {
    let mut stepping = SlideSettings::platformer();
    (stepping.snap, stepping.step_height) = (8.0, [17.0, FAR][rng.usize(..2)]);
    let all = [
        SlideSettings::top_down(),
        SlideSettings::platformer(),
        SlideSettings::projectile(),
        stepping,
    ];
    all[rng.usize(..4)]
}

/// Bodies start with their middle in the air, often partly in the rock, and often too large.
fn roam(numbers: Numbers) {
    let (rng, mut tally) = (&mut Rng::with_seed(numbers as u64), Tally::default());
    let round = |it: Vec2| {
        if numbers == Numbers::Whole {
            it.round()
        } else {
            it
        }
    };
    for _ in 0..12 {
        let cave = Cave::random(rng);
        let rock = cave.drawing.solids();
        for (level, mut game) in cave.drawing.levels(default()).enumerate() {
            for _ in 0..30 {
                let (shape, solid) = any_body(rng, 16.0);
                let depth_at = |position: Vec2| {
                    let body = solid.moved(position.as_dvec2());
                    rock.iter()
                        .map(|cell| body.depth_in(cell))
                        .fold(0.0, f64::max)
                };
                let cell = rng.choice(&cave.air).unwrap().0.as_vec2();
                let mut walker =
                    Walker::top_down(&shape, round((cell + 0.5) * CELL + point_within(rng, 7.4)));
                walker.settings = any_settings(rng);
                for _ in 0..4 {
                    let start = walker.position;
                    let own = cave.chambers_at(shape.bounds(start).unwrap());
                    let motion = round(direction(rng) * [0.0, 2.0, 9.0, 300.0][rng.usize(..4)]);
                    let result = game.ask(|space| walker.step(space, motion));

                    let (was_clear, is_clear) =
                        (depth_at(start) < 1e-9, depth_at(walker.position) < 1e-3);
                    // A body that is crushed may have its middle in the rock, but not all of it.
                    let reached = match result.crushed {
                        true => shape.bounds(walker.position).unwrap(),
                        false => Rect::from_center_size(walker.position, Vec2::ZERO),
                    };
                    let stays = cave.chambers_at(reached).iter().any(|it| own.contains(it));
                    let is_honest = if result.crushed { !was_clear } else { is_clear };
                    tally.check(stays && is_honest, || {
                        let rows = &cave.drawing.rows;
                        format!("{rows:?} in form {level}, from {start} by {motion}: {walker:?} {result:?}")
                    });
                    tally.count("pushed clear", !was_clear && !result.crushed);
                    tally.count("crushed", result.crushed);
                    tally.count("stopped", was_clear && result.motion.distance(motion) > 1.0);
                }
            }
        }
    }
    tally.finish(&[("pushed clear", 600), ("crushed", 100), ("stopped", 1000)]);
}

#[test]
fn a_mover_stays_in_its_chamber_on_whole_numbers() {
    roam(Numbers::Whole);
}

#[test]
fn a_mover_stays_in_its_chamber_on_random_numbers() {
    roam(Numbers::Random);
}

/// Where it ends, `f32` is spaced far more widely than where it starts.
#[test]
fn a_point_from_near_the_origin_stays_before_a_far_thin_wall() {
    let rng = &mut Rng::with_seed(3);
    for _ in 0..30 {
        let (way, across) = (direction(rng), point_within(rng, 0.5));
        let ends = [-500.0, 500.0].map(|it| 2000.0 * way + it * (way.perp() + across));
        let mut game = Game::of([(Collider::polyline(0.0, ends), Transform::IDENTITY)]);
        let [a, b] = ends.map(|it| it.as_dvec2());
        let side = |place: Vec2| (b - a).perp_dot(place.as_dvec2() - a);
        for _ in 0..20 {
            let mut walker = Walker::top_down(&Collider::point(), point_within(rng, 2.0));
            walker.settings = SlideSettings::projectile();
            for _ in 0..2 {
                game.ask(|space| walker.step(space, 3000.0 * way));
                assert!(side(walker.position) * side(Vec2::ZERO) > 0.0, "{walker:?}");
                assert!(walker.position.length() > 1990.0, "{walker:?}");
            }
        }
    }
}
