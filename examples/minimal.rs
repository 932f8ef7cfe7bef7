//! A bullet flies through a player, who is told when the hit starts and when it ends.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

#[derive(Component)]
struct Bullet;

fn main() {
    App::new()
        .add_plugins((MinimalPlugins, CollisionPlugin::default()))
        .add_systems(Startup, spawn)
        .add_systems(Update, fly)
        .run();
}

fn spawn(mut commands: Commands) {
    let start = Transform::from_xyz(-50.0, 0.0, 0.0);
    commands.spawn((Bullet, Collider::circle(4.0), start));
    commands
        .spawn((Collider::rectangle(16.0, 24.0), Transform::default()))
        .observe(|hit: On<HitStarted>| println!("{} is hit by {}", hit.entity, hit.other))
        .observe(|hit: On<HitEnded>, mut exit: MessageWriter<AppExit>| {
            println!("{} is clear of {}: {:?}", hit.entity, hit.other, hit.reason);
            exit.write(AppExit::Success);
        });
}

fn fly(mut bullet: Single<&mut Transform, With<Bullet>>) {
    bullet.translation.x += 5.0;
}
