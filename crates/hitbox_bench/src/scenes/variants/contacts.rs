//! Tests of two colliders that need no `App`, where they are dearest.

use std::hint::black_box;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::{
    common::{SEEKER, TARGET, jagged},
    game::{Answers, Game, Queries, Side},
    outlines::{ripple, wave},
};

/// Asks `question` so many times in each frame.
fn repeat(
    game: &mut Game,
    times: usize,
    question: impl Fn() -> Option<f32> + Send + Sync + 'static,
) {
    let ask = move |mut answers: ResMut<Answers>| {
        answers.rays.clear();
        answers
            .rays
            .extend((0..times).map(|_| black_box(&question)()));
    };
    game.app.add_systems(Queries, ask);
}

/// One contact of two jagged polygons that overlap by half. The twin's have a tenth of the corners.
pub fn deep_in_a_polygon(game: &mut Game) {
    let corners = game.side.choose(game.count, game.count / 10);
    let [a, b] = [(); 2].map(|()| jagged(corners, 95.0..100.0, &mut game.rng));
    let place = Vec2::new(90.0, 40.0);
    repeat(game, 1, move || {
        Some(a.contact(place, &b, Vec2::ZERO)?.depth)
    });
}

/// Contacts of a round ellipse and a circle on one spot, where every way out is as short as any other.
/// In the twin they are 1 apart.
pub fn round_ellipse(game: &mut Game) {
    let (ellipse, circle) = (Collider::ellipse(10.0, 10.0), Collider::circle(10.0));
    let place = game.side.choose(Vec2::ZERO, Vec2::new(0.6, 0.8));
    repeat(game, game.count, move || {
        Some(ellipse.contact(place, &circle, Vec2::ZERO)?.depth)
    });
}

/// `Collider::overlaps` of two wavy lines that never touch. In the twin a pass tests them, and since the
/// call keeps nothing, they change before each.
pub fn polylines_side_by_side(game: &mut Game) {
    let [low, high] = [0.0, 12.0].map(|height| Collider::polyline(0.0, wave(game.count, height)));
    if game.side == Side::Variant {
        let overlaps = move || low.overlaps(Vec2::ZERO, &high, Vec2::ZERO);
        return repeat(game, 1, move || overlaps().then_some(0.0));
    }
    game.spawn((low, SEEKER));
    game.spawn((high, TARGET));
    game.app.add_systems(Update, ripple);
}
