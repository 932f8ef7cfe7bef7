//! Holds each scene to its description.

use bevy::prelude::{Rect, Vec2};
use clap::ValueEnum;

use super::*;

/// Makes k = 2.
const COUNT: usize = 4000;

/// The actors after enough frames for a wrong motion to show.
fn settled(kind: SceneKind) -> Vec<Actor> {
    let mut scene = Scene::new(kind, COUNT, 1);
    (0..60).for_each(|_| scene.step());
    scene.actors
}

fn width(actor: &Actor) -> f32 {
    match actor.shape {
        Shape::Circle { width } | Shape::Square { width } => width,
        Shape::Capsule { radius, .. } => 2.0 * radius,
    }
}

fn count(actors: &[Actor], wanted: impl Fn(&Actor) -> bool) -> usize {
    actors.iter().filter(|actor| wanted(actor)).count()
}

fn assert_fills(actors: &[Actor], field: Vec2) {
    let spread = actors
        .iter()
        .fold(Rect::EMPTY, |rect, actor| rect.union_point(actor.position));
    let excess = (spread.size() - field).abs();
    let slack = field * 0.02 + 2.0 * MAX_SPEED;
    assert!(excess.cmplt(slack).all(), "{spread:?} is not {field}");
}

fn overlaps_per_actor(actors: &[Actor]) -> f32 {
    let mut boxes: Vec<Rect> = actors.iter().map(Actor::bounds).collect();
    boxes.sort_by(|a, b| a.min.x.total_cmp(&b.min.x));
    let overlaps = boxes.iter().enumerate().flat_map(|(index, a)| {
        let near = boxes[index + 1..].iter().take_while(|b| b.min.x < a.max.x);
        near.filter(|b| !a.intersect(**b).is_empty())
    });
    overlaps.count() as f32 / actors.len() as f32
}

#[test]
fn the_seed_decides_the_frames() {
    for &kind in SceneKind::value_variants() {
        let third_frame = |seed| {
            let mut scene = Scene::new(kind, 500, seed);
            scene.step();
            scene.step();
            scene.actors
        };
        assert_eq!(third_frame(1), third_frame(1), "{kind}");
        assert_ne!(third_frame(1), third_frame(2), "{kind}");
    }
}

#[test]
fn tiny_scenes_are_finite() {
    for &kind in SceneKind::value_variants() {
        for count in 0..3 {
            let mut scene = Scene::new(kind, count, 1);
            scene.step();
            assert!(scene.actors.len() >= count);
            assert!(scene.actors.iter().all(|a| a.bounds().size().is_finite()));
        }
    }
}

#[test]
fn bounce_has_about_one_overlap_an_actor() {
    let actors = settled(SceneKind::Bounce);
    assert_fills(&actors, Vec2::new(1024.0, 768.0));
    assert_eq!(count(&actors, |a| width(a) == 10.0), COUNT);
    let circles = count(&actors, |a| matches!(a.shape, Shape::Circle { .. }));
    assert_eq!(circles, COUNT / 2);
    let speeds = actors.iter().map(|a| a.motion.velocity.abs().max_element());
    assert!((4.9..=5.0).contains(&speeds.fold(0.0, f32::max)));
    assert!((0.9..1.1).contains(&overlaps_per_actor(&actors)));
}

#[test]
fn mixed_has_its_shares_of_sizes() {
    let actors = settled(SceneKind::Mixed);
    assert_fills(&actors, Vec2::new(2048.0, 1536.0));
    let counts = [400.0, 100.0, 30.0].map(|wide| count(&actors, |a| width(a) == wide));
    assert_eq!(counts, [4, 40, 400]);
    let small = count(&actors, |a| (4.0..=10.0).contains(&width(a)));
    assert_eq!(small, COUNT - 444);
}

#[test]
fn clustered_keeps_nine_in_ten_in_sixteen_patches() {
    let (mut crowd, loners): (Vec<Actor>, Vec<Actor>) =
        settled(SceneKind::Clustered).iter().partition(|a| {
            a.motion
                .area
                .size()
                .abs_diff_eq(Vec2::new(256.0, 192.0), 0.1)
        });
    assert_fills(&loners, Vec2::new(1024.0, 768.0) * 30.0);
    let at_home = count(&crowd, |a| a.motion.area.inflate(5.1).contains(a.position));
    assert_eq!(at_home, COUNT * 9 / 10);
    crowd.sort_by(|a, b| a.motion.area.min.x.total_cmp(&b.motion.area.min.x));
    crowd.dedup_by_key(|actor| actor.motion.area);
    assert_eq!(crowd.len(), 16);
}

#[test]
fn axes_has_two_bands_as_dense_as_bounce_and_an_outlier() {
    let actors = settled(SceneKind::Axes);
    assert_eq!(count(&actors, |a| a.position == Vec2::splat(1e9)), 1);
    let in_a_band = count(&actors, |a| a.position.abs().min_element() <= 25.0);
    assert_eq!(in_a_band, COUNT - 1);
    let upright = count(&actors, |a| a.position.x.abs() < a.position.y.abs());
    assert!(upright.abs_diff(COUNT / 2) < 20);
    assert!((0.8..1.1).contains(&overlaps_per_actor(&actors)));
}

#[test]
fn danmaku_has_its_cast_and_its_layers() {
    use Role::{Bullet, Enemy, Player, Shot};
    let actors = settled(SceneKind::Danmaku);
    assert_fills(&actors, Vec2::new(1920.0, 1080.0));
    let cast = [(Player, 6.0), (Enemy, 32.0), (Shot, 8.0), (Bullet, 8.0)];
    let counts = cast.map(|member| count(&actors, |a| (a.role, width(a)) == member));
    assert_eq!(counts, [1, 50, 200, COUNT - 251]);
    let told: Vec<(Role, Role)> = (cast.iter())
        .flat_map(|&(role, _)| cast.map(|(other, _)| (role, other)))
        .filter(|(role, other)| role.detects() & other.member_of() != 0)
        .collect();
    assert_eq!(told, [(Player, Enemy), (Player, Bullet), (Shot, Enemy)]);
}

#[test]
fn needles_fly_as_danmakus_bullets_and_point_the_way_after_a_bounce() {
    let first = Scene::new(SceneKind::Needles, COUNT, 1).actors;
    let (needles, danmaku) = (settled(SceneKind::Needles), settled(SceneKind::Danmaku));
    assert_eq!(needles[..251], danmaku[..251]);
    for (needle, bullet) in needles.iter().zip(&danmaku).skip(251) {
        assert_eq!(needle.position, bullet.position);
        let axis = Vec2::from_angle(needle.angle).perp();
        assert!(axis.abs_diff_eq(needle.motion.velocity.normalize(), 1e-4));
        let upright = Actor {
            angle: 0.0,
            ..*needle
        }
        .bounds()
        .size();
        assert!(upright.abs_diff_eq(Vec2::new(4.0, 16.0), 0.01));
    }
    let turned = first
        .iter()
        .zip(&needles)
        .filter(|(a, b)| a.angle != b.angle);
    assert!(turned.count() > 100);
}

#[test]
fn churn_replaces_one_bullet_in_fifty_each_frame() {
    let [mut calm, mut churning] =
        [SceneKind::Danmaku, SceneKind::Churn].map(|kind| Scene::new(kind, 1251, 1));
    for frame in 1..=50 {
        calm.step();
        churning.step();
        let both = calm.actors.iter().zip(&churning.actors);
        let new: Vec<Role> = both.filter(|(a, b)| a != b).map(|(_, b)| b.role).collect();
        assert_eq!(new, vec![Role::Bullet; 20 * frame]);
    }
}

#[test]
fn tiles_abut_under_a_hundredth_as_many_walkers() {
    let (tiles, walkers): (Vec<Actor>, Vec<Actor>) = settled(SceneKind::Tiles)
        .iter()
        .partition(|actor| actor.role == Role::Tile);
    assert_eq!((tiles.len(), walkers.len()), (COUNT, COUNT / 100));
    assert_eq!(count(&tiles, |a| width(a) == 16.0), COUNT);
    assert_eq!(tiles[0].bounds().max.x, tiles[1].bounds().min.x);
    assert_eq!(overlaps_per_actor(&tiles), 0.0);
    assert_fills(&tiles, walkers[0].motion.area.size());
}

#[test]
fn lasers_turn_and_are_as_long_as_the_field_is_high() {
    let first = Scene::new(SceneKind::Lasers, COUNT, 1).actors;
    let later = settled(SceneKind::Lasers);
    assert_eq!(later[..COUNT], settled(SceneKind::Bounce));
    assert_eq!(later.len(), COUNT + 100);
    for (before, &laser) in first.iter().zip(&later).skip(COUNT) {
        assert_ne!(before.angle, laser.angle);
        let angle = 0.0;
        let upright = Actor { angle, ..laser }.bounds().size();
        assert!(upright.abs_diff_eq(Vec2::new(8.0, 768.0), 0.01));
    }
}

#[test]
fn horde_is_bounce_in_two_factions() {
    let horde = settled(SceneKind::Horde);
    let factions = [Role::Red, Role::Blue].map(|role| count(&horde, |a| a.role == role));
    assert_eq!(factions, [COUNT / 2; 2]);
    for (&actor, bouncer) in horde.iter().zip(settled(SceneKind::Bounce)) {
        let role = Role::Plain;
        assert_eq!(Actor { role, ..actor }, bouncer);
    }
}

#[test]
fn counts_are_grouped_in_thousands() {
    assert_eq!(
        [999, 1000, 1_002_030].map(grouped),
        ["999", "1,000", "1,002,030"]
    );
}
