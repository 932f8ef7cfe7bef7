//! Holds the manual's page on migrating to the real avian and rapier.
//!
//! ```text
//! cargo test --release -p hitbox_bench --features peers --test engines
//! ```

mod beside_avian;
mod beside_rapier;

use avian2d::prelude::{self as avian, SimpleCollider};
use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_hitbox::prelude::*;
use bevy_rapier2d::prelude as rapier;

use beside_avian::beside_avian;
use beside_rapier::beside_rapier;

fn game(engine: fn(&mut App)) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, engine))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    app.finish();
    app.cleanup();
    app.update();
    app
}

fn assert_is_seen_where_the_engine_put_it(mut app: App, body: impl Bundle) {
    let body = app.world_mut().spawn((Collider::point(), body)).id();
    let mut last = Vec2::ZERO;
    for _ in 0..10 {
        app.update();
        last = app.world().get::<Transform>(body).unwrap().translation.xy();
        let finds = |In(at): In<Vec2>, space: SpatialQuery| {
            space.at_point(at, SpatialFilter::default()).next()
        };
        let found = app.world_mut().run_system_cached_with(finds, last);
        assert_eq!(found.unwrap(), Some(body));
    }
    assert!(last.x > 1.0, "it never moved");
}

#[test]
fn the_pass_sees_this_steps_avian_bodies() {
    let velocity = avian::LinearVelocity(Vec2::X * 50.0);
    let body = (avian::RigidBody::Kinematic, velocity);
    assert_is_seen_where_the_engine_put_it(game(beside_avian), body);
}

#[test]
fn the_pass_sees_this_steps_rapier_bodies() {
    let velocity = rapier::Velocity::linear(Vec2::X * 50.0);
    let body = (rapier::RigidBody::KinematicVelocityBased, velocity);
    assert_is_seen_where_the_engine_put_it(game(beside_rapier), body);
}

#[test]
fn the_table_of_names_gives_shapes_of_one_size() {
    let at = Vec2::new(1.0, 2.0);
    let rows = [
        (
            avian::Collider::circle(3.0),
            rapier::Collider::ball(3.0),
            Collider::circle(3.0),
        ),
        (
            avian::Collider::rectangle(4.0, 6.0),
            rapier::Collider::cuboid(2.0, 3.0),
            Collider::rectangle(4.0, 6.0),
        ),
        (
            avian::Collider::capsule(1.0, 8.0),
            rapier::Collider::capsule_y(4.0, 1.0),
            Collider::capsule(1.0, 8.0),
        ),
        (
            avian::Collider::compound(vec![(at, 0.0, avian::Collider::circle(3.0))]),
            rapier::Collider::compound(vec![(at, 0.0, rapier::Collider::ball(3.0))]),
            Collider::compound([(Isometry2d::from_translation(at), Collider::circle(3.0))]),
        ),
    ];
    for (avian, rapier, ours) in rows {
        let corner = ours.bounds(Vec2::ZERO).unwrap().max.to_array();
        assert_eq!(avian.aabb(Vec2::ZERO, 0.0).max.to_array(), corner);
        assert_eq!(rapier.raw.compute_local_aabb().maxs.to_array(), corner);
    }
}

/// How many messages two overlapping sensors send, if the second's filter names the first or not.
fn messages<M: Message, B: Bundle>(engine: fn(&mut App), sensor: fn(u32, u32) -> B) -> [usize; 2] {
    [1, 0].map(|filter| {
        let mut app = game(engine);
        app.world_mut().spawn(sensor(1, 2));
        app.world_mut().spawn(sensor(2, filter));
        let frame = |_| {
            app.update();
            app.world_mut()
                .resource_mut::<Messages<M>>()
                .drain()
                .count()
        };
        (0..4).map(frame).sum()
    })
}

#[test]
fn the_engines_need_both_filters_and_send_one_event() {
    let of_avian = messages::<avian::CollisionStart, _>(beside_avian, |member_of, filter| {
        (
            avian::RigidBody::Kinematic,
            avian::Collider::circle(1.0),
            avian::CollisionLayers::new(member_of, filter),
            (avian::Sensor, avian::CollisionEventsEnabled),
        )
    });
    let of_rapier = messages::<rapier::CollisionEvent, _>(beside_rapier, |member_of, filter| {
        let [member_of, filter] = [member_of, filter].map(rapier::Group::from_bits_retain);
        (
            (Transform::default(), rapier::Collider::ball(1.0)),
            rapier::CollisionGroups::new(member_of, filter),
            (rapier::Sensor, rapier::ActiveCollisionTypes::all()),
            rapier::ActiveEvents::COLLISION_EVENTS,
        )
    });
    let ours = messages::<HitStarted, _>(beside_avian, |member_of, detects| {
        (Collider::circle(1.0), HitLayers::new(member_of, detects))
    });
    assert_eq!([of_avian, of_rapier, ours], [[1, 0], [1, 0], [2, 1]]);
}
