//! A wall of abutting tiles behaves as one wall.

use core::f32::consts::FRAC_PI_2;

use crate::oracle::between;
use crate::queries::*;

const TILES: u16 = 40;

/// A row of square tiles. In its own space a tile is 1 wide, the face is at y = 0 with the tiles
/// below it, and the seams are at whole values of x.
#[derive(Clone, Copy, Debug)]
struct Wall {
    size: f32,
    angle: f32,
    origin: Vec2,
}

/// In pixels and in meters, facing every way, near the origin and far from it.
fn walls() -> impl Iterator<Item = (Wall, Level)> {
    let places = [
        (16.0, Vec2::ZERO),
        (16.0, vec2(4096.0, -512.0)),
        (0.1, vec2(7.3, 9.1)),
    ];
    let angles = [0.0, FRAC_PI_2, 2.0 * FRAC_PI_2, -FRAC_PI_2, 0.4, 2.5];
    let walls = places.into_iter().flat_map(move |(size, origin)| {
        angles.map(|angle| Wall {
            size,
            angle,
            origin,
        })
    });
    walls.map(|wall| {
        let mut level = Level::new();
        for tile in 0..TILES {
            let pose = wall.pose(wall.at(f32::from(tile) + 0.5, -0.5));
            level.world_mut().spawn((
                Collider::rectangle(wall.size, wall.size),
                StaticCollider,
                pose,
            ));
        }
        level.update();
        (wall, level)
    })
}

impl Wall {
    fn way(&self, x: f32, y: f32) -> Vec2 {
        let along = Vec2::from_angle(self.angle);
        let is_upright = along.abs().min_element() < 1e-6;
        (if is_upright { along.round() } else { along }).rotate(vec2(x, y))
    }

    fn at(&self, x: f32, y: f32) -> Vec2 {
        self.origin + self.way(x, y) * self.size
    }

    fn pose(&self, place: Vec2) -> Transform {
        Transform::from_translation(place.extend(0.0))
            .with_rotation(Quat::from_rotation_z(self.angle))
    }

    /// Shapes that reach half a tile below their center.
    fn players(&self) -> [Collider; 4] {
        let half = self.size / 2.0;
        [
            Collider::rectangle(self.size, self.size),
            Collider::circle(half),
            Collider::capsule(half / 2.0, half),
            Collider::ellipse(half / 2.0, half),
        ]
    }
}

#[test]
fn a_player_that_lands_on_a_wall_slides_along_it_and_can_leave_it() {
    let rng = &mut Rng::with_seed(7);
    for (wall, mut level) in walls() {
        for player in wall.players().iter().cycle().take(40) {
            let start = wall.at(between(rng, 15.0, 25.0), between(rng, 1.0, 8.0));
            let fall = wall.way(between(rng, -1.0, 1.0), -1.0).normalize();
            level.ask(|space| {
                let cast = |from, way| space.cast_shape(player, wall.pose(from), way, FAR, ALL);
                let landing = cast(start, fall).unwrap();
                assert!(
                    landing.normal.abs_diff_eq(wall.way(0.0, 1.0), 0.01),
                    "{wall:?} {player:?} {landing:?}"
                );

                let standing = start + fall * landing.distance;
                for (x, y) in [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (1.0, 0.1)] {
                    assert_eq!(cast(standing, wall.way(x, y)), None, "{wall:?} {player:?}");
                }
                assert!(
                    cast(standing, fall).unwrap().distance < wall.size * 1e-3,
                    "{wall:?} {player:?}"
                );
            });
        }
    }
}

#[test]
fn a_box_that_presses_on_a_wall_gets_its_normal_at_every_seam() {
    for (wall, mut level) in walls() {
        let [player, ..] = wall.players();
        for (seam, x) in
            (2..TILES - 2).flat_map(|seam| [-30.0, -3.0, -0.3, 0.3, 3.0, 30.0].map(|x| (seam, x)))
        {
            let pose = wall.pose(wall.at(f32::from(seam) + 0.5, 0.5));
            let hit = level
                .ask(|space| space.cast_shape(&player, pose, wall.way(x, -1.0), FAR, ALL))
                .unwrap();
            assert!(
                hit.normal.abs_diff_eq(wall.way(0.0, 1.0), 1e-4),
                "{wall:?} {seam} {x} {hit:?}"
            );
        }
    }
}

#[test]
fn a_click_or_a_ray_on_a_seam_finds_the_wall() {
    for (wall, mut level) in walls() {
        level.ask(|space| {
            for seam in (1..TILES).map(f32::from) {
                assert_ne!(
                    space.at_point(wall.at(seam, -0.5), ALL).len(),
                    0,
                    "{wall:?} {seam}"
                );
                for x in [0.0, 1.0, -2.0] {
                    let hit = space
                        .cast_ray(wall.at(seam - x, 1.0), wall.way(x, -1.0), FAR, ALL)
                        .unwrap();
                    assert!(
                        hit.point.distance(wall.at(seam, 0.0)) < wall.size * 1e-3,
                        "{wall:?} {seam} {x} {hit:?}"
                    );
                    // Where the seam is rounded, a ray may meet the corner of a tile first.
                    let is_exact = wall.at(seam, 0.0).fract() == Vec2::ZERO;
                    assert!(
                        !is_exact || hit.normal == wall.way(0.0, 1.0),
                        "{wall:?} {seam} {x} {hit:?}"
                    );
                }
            }
        });
    }
}

#[test]
fn a_swept_point_on_a_seam_finds_the_wall() {
    for (wall, mut level) in walls() {
        let seams = (1..TILES).map(f32::from);
        let shot = (Collider::point(), Swept::default());
        let shots: Vec<_> = seams
            .map(|seam| (seam, level.spawn(wall.at(seam, 3.0), shot.clone())))
            .collect();
        level.update();
        for &(seam, shot) in &shots {
            level
                .world_mut()
                .entity_mut(shot)
                .insert(wall.pose(wall.at(seam, -3.0)));
        }
        level.update();
        for (seam, shot) in shots {
            let first = level
                .world()
                .resource::<Hits>()
                .of(shot)
                .next()
                .and_then(|hit| hit.impact);
            assert!(
                first.is_some_and(|impact| (impact.time - 0.5).abs() < 1e-3),
                "{wall:?} {seam} {first:?}"
            );
        }
    }
}
