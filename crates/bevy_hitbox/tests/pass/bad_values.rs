//! One bad collider harms only itself, and no value makes the pass panic.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::support::*;

const ODD_VALUES: [f32; 12] = [
    f32::NAN,
    f32::INFINITY,
    f32::NEG_INFINITY,
    0.0,
    -0.0,
    -1.0,
    1e-42,
    -1e-42,
    1e-20,
    1e11,
    1e38,
    -1e38,
];

fn is_bad_coordinate(value: f32) -> bool {
    value.is_nan() || value.abs() > 1e30
}

/// Each shape with `value` in one of its fields, and whether it must then be skipped.
fn odd_colliders(value: f32) -> Vec<(Collider, bool)> {
    let sized = [
        Collider::circle(value),
        Collider::rectangle(value, 4.0),
        Collider::rectangle(4.0, value),
        Collider::capsule(value, 4.0),
        Collider::capsule(4.0, value),
        Collider::ellipse(value, 4.0),
        Collider::ellipse(4.0, value),
        Collider::polyline(value, [Vec2::ZERO, Vec2::ONE]),
    ];
    let placed = [Vec2::new(value, 3.0), Vec2::new(3.0, value)].map(|spot| {
        let points = vec![Vec2::new(-5.0, 0.0), Vec2::new(0.0, -5.0), spot];
        let pointed = [
            Collider::segment(spot, Vec2::ONE),
            Collider::segment(Vec2::ONE, spot),
            Collider::polyline(1.0, points.clone()),
            Collider::new(ColliderShape::ConvexPolygon { points }),
        ];
        pointed
            .into_iter()
            .chain(sound_shapes().map(|shape| shape.with_offset(spot)))
    });
    let is_bad = is_bad_coordinate(value);
    let sized = sized
        .into_iter()
        .map(|shape| (shape, is_bad || value < 0.0));
    sized
        .chain(placed.into_iter().flatten().map(|shape| (shape, is_bad)))
        .collect()
}

/// A transform with `value` in each of the ten fields in turn, and whether it must then be skipped.
fn odd_transforms(value: f32) -> impl Iterator<Item = (Transform, bool)> {
    (0..10).map(move |field| {
        let mut fields = [1.0, 2.0, 0.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.6, 0.8];
        fields[field] = value;
        let transform = Transform {
            translation: Vec3::from_slice(&fields),
            scale: Vec3::from_slice(&fields[3..]),
            rotation: Quat::from_slice(&fields[6..]),
        };
        (transform, !value.is_finite() && ![2, 5].contains(&field))
    })
}

fn sound_shapes() -> [Collider; 8] {
    let corners = [
        Vec2::new(-5.0, -4.0),
        Vec2::new(6.0, 0.0),
        Vec2::new(0.0, 5.0),
    ];
    [
        Collider::point(),
        Collider::circle(5.0),
        Collider::rectangle(8.0, 6.0),
        Collider::capsule(2.0, 8.0),
        Collider::ellipse(6.0, 3.0),
        Collider::segment(corners[0], corners[1]),
        Collider::polyline(1.0, corners),
        Collider::convex_polygon(corners).unwrap(),
    ]
}

/// A collider of each shape, all at the origin, for odd ones to meet.
struct Bystanders {
    game: Game,
    hits: Vec<Pair>,
}

impl Bystanders {
    fn new() -> Self {
        let mut game = Game::new().on_this_thread();
        game.spawn_batch(sound_shapes());
        let hits = game.pass().starts();
        Self { game, hits }
    }

    /// Sweeps a sound collider into the odd state, and holds it there as scenery.
    fn meet(&mut self, collider: &Collider, pose: Transform, parent: Transform, must_skip: bool) {
        let Self { game, hits } = self;
        let holder = game.add(at(0.0, 0.0));
        let odd = game.add((
            Collider::point(),
            Swept::default(),
            at(-9.0, 1.0),
            ChildOf(holder),
        ));
        game.pass_alone();
        game.entity_mut(holder).insert(parent);
        game.entity_mut(odd).insert((collider.clone(), pose));
        for _ in 0..2 {
            if parent == Transform::IDENTITY {
                game.entity_mut(odd).remove::<ChildOf>();
            }
            game.pass_alone();
            let case = format_args!("{collider:?} at {pose:?} under {parent:?}");
            let stats = game.stats();
            assert_eq!(stats.colliders + stats.skipped, 9, "{case}");
            assert!(
                (usize::from(must_skip)..=1).contains(&stats.skipped),
                "{case}"
            );

            let (own, rest): (Vec<_>, Vec<_>) = game
                .hits()
                .iter()
                .partition(|hit| hit.entity == odd || hit.other == odd);
            assert!(
                rest.iter()
                    .map(|hit| (hit.entity, hit.other))
                    .eq(hits.clone()),
                "{case}"
            );
            assert!(stats.skipped == 0 || own.is_empty(), "{case}");
            for impact in own.iter().filter_map(|hit| hit.impact) {
                let is_sound = impact.point.is_finite() && impact.normal.is_normalized();
                assert!(
                    is_sound && (0.0..=1.0).contains(&impact.time),
                    "{case}: {impact:?}"
                );
            }
            game.entity_mut(odd)
                .remove::<Swept>()
                .insert(StaticCollider);
        }
        game.despawn(odd);
        game.despawn(holder);
    }
}

#[test]
fn any_value_in_any_field_of_a_collider_harms_only_that_collider() {
    let mut bystanders = Bystanders::new();
    let turned = at(1.0, 0.0).with_rotation(Quat::from_rotation_z(0.5));
    for (collider, must_skip) in ODD_VALUES.into_iter().flat_map(odd_colliders) {
        for pose in [Transform::IDENTITY, turned] {
            bystanders.meet(&collider, pose, Transform::IDENTITY, must_skip);
        }
    }
}

#[test]
fn any_value_in_any_field_of_a_transform_harms_only_that_collider() {
    let mut bystanders = Bystanders::new();
    for (transform, must_skip) in ODD_VALUES.into_iter().flat_map(odd_transforms) {
        for shape in sound_shapes() {
            bystanders.meet(&shape, transform, Transform::IDENTITY, must_skip);
            bystanders.meet(&shape, at(1.0, 1.0), transform, must_skip);
        }
    }
}

#[test]
fn shapes_with_too_few_points_are_skipped() {
    let mut bystanders = Bystanders::new();
    let polygon = |count| {
        Collider::new(ColliderShape::ConvexPolygon {
            points: vec![Vec2::X; count],
        })
    };
    for shape in [
        polygon(0),
        polygon(1),
        polygon(3),
        Collider::polyline(1.0, []),
    ] {
        bystanders.meet(&shape, Transform::IDENTITY, Transform::IDENTITY, true);
    }
}

#[test]
fn all_odd_colliders_together_hit_the_same_every_way() {
    let mut game = Game::new();
    game.spawn_batch(
        ODD_VALUES
            .into_iter()
            .flat_map(odd_colliders)
            .map(|(collider, _)| collider),
    );
    let transforms = ODD_VALUES.into_iter().flat_map(odd_transforms);
    game.spawn_batch(
        transforms
            .map(|(pose, _)| pose)
            .zip(sound_shapes().into_iter().cycle()),
    );
    assert!(game.pass().started.len() > 10_000);
    for settings in each_search().skip(1) {
        game.insert_resource(settings);
        game.pass().assert_none();
    }
}

#[test]
fn a_normalized_zero_vector_ends_only_its_own_hits_until_it_is_mended() {
    for mut game in Game::in_each_schedule() {
        let [left, middle, right] = [-8.0, 0.0, 8.0].map(|x| game.ball(x, 0.0));
        game.pass();
        game.transform(right).translation = Vec3::ZERO / Vec3::ZERO.length();
        assert_eq!(game.pass().ends(EndReason::Invalid), mutual(middle, right));
        assert_eq!(game.hit_list(), mutual(left, middle));
        assert_eq!((game.stats().colliders, game.stats().skipped), (2, 1));
        game.move_to(right, 8.0, 0.0);
        assert_eq!(game.pass().starts(), mutual(middle, right));
    }
}

/// A crowd at whole-number spots around `center`, large enough for a tree.
fn crowd(center: Vec2) -> Game {
    let (mut game, mut rng) = (Game::new(), fastrand::Rng::with_seed(5));
    game.spawn_batch((0..1000).map(|number| {
        let spot = center + any_spot(&mut rng, 200.0).round();
        (sound_shapes()[number % 3].clone(), at(spot.x, spot.y))
    }));
    game
}

#[test]
fn any_level_and_any_cell_size_find_the_same_hits() {
    let mut game = crowd(Vec2::ZERO);
    assert!(game.pass().started.len() > 500);
    for level in [QuadtreeLevel::MAX + 1, 32, 255] {
        game.settings().level = QuadtreeLevel::Fixed(level);
        game.pass().assert_none();
    }
    game.settings().broad_phase = BroadPhase::Grid;
    for size in ODD_VALUES.into_iter().chain([1e-9]) {
        game.settings().grid_cell_size = Some(size);
        game.pass().assert_none();
    }
}

#[test]
fn an_instruction_set_that_is_missing_falls_back_to_one_that_is_there() {
    use InstructionSet::{Auto, Avx2, Avx512, Baseline, Sse4_2};
    let mut game = crowd(Vec2::ZERO);
    game.pass();
    let available: Vec<_> = InstructionSet::available().collect();
    for set in [Auto, Baseline, Sse4_2, Avx2, Avx512] {
        game.settings().instruction_set = set;
        game.pass().assert_none();
        let expected = available.iter().find(|&&it| it == set).or(available.last());
        assert_eq!(Some(&game.stats().instruction_set), expected);
    }
}

#[test]
fn a_world_a_million_units_from_the_origin_has_the_same_hits() {
    let expected = crowd(Vec2::ZERO).pass().starts();
    let mut game = crowd(Vec2::new(1e6, -1e6));
    for settings in each_search() {
        game.insert_resource(settings);
        game.pass();
        assert_eq!(game.hit_list(), expected);
    }
}
