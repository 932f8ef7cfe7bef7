//! Things that face where they fly, beside upright circles on the same paths.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use hitbox_scenes::{ACTOR_WIDTH, Actor, SCREEN, Shape, bounce_field, centered};

use super::{
    common::{BALL, SEEKER, TARGET, regular_polygon, spawn_actor},
    game::{Answers, Game, Queries, Side},
    hierarchy,
};
use crate::scenes::actors::Moving;

const BULLET_RADIUS: f32 = 4.0;
const PLAYER: Shape = Shape::Circle { width: 6.0 };
const BOMB_RADIUS: f32 = 50.0;

/// What takes the place of an upright circle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Circles,
    Rectangles,
    Capsules,
    Ellipses,
    Hexagons,
    /// Circles that have a parent.
    Children,
    Swept,
}

impl Kind {
    /// Two convex shapes of area A and perimeter P, turned at random, hit in an area of
    /// 2A + P² / 2π on average. These sizes make that the same as for circles of `radius`.
    fn collider(self, radius: f32) -> Collider {
        match self {
            Self::Circles | Self::Children | Self::Swept => Collider::circle(radius),
            Self::Rectangles => Collider::rectangle(1.136 * radius, 2.272 * radius),
            Self::Capsules => Collider::capsule(0.388 * radius, 2.328 * radius),
            Self::Ellipses => Collider::ellipse(0.676 * radius, 1.352 * radius),
            Self::Hexagons => regular_polygon(6, 1.072 * radius),
        }
    }
}

/// Without a `kind`, it is an upright circle.
fn spawn(game: &mut Game, kind: Option<Kind>, actor: Actor, radius: f32, rest: impl Bundle) {
    let Some(kind) = kind else {
        game.spawn((Moving::bundle(actor), Collider::circle(radius), rest));
        return;
    };
    let turned = (
        Moving::bundle(actor.facing_ahead()),
        kind.collider(radius),
        rest,
    );
    match kind {
        Kind::Swept => game.spawn((turned, Swept::default())),
        _ => game.spawn(turned),
    };
}

#[derive(Component)]
struct Player;

fn spawn_player_and_bullets(game: &mut Game, kind: Option<Kind>) {
    let screen = centered(SCREEN);
    let player = Actor::roaming(PLAYER, screen, &mut game.rng);
    let player = spawn_actor(game, player, SEEKER);
    game.world().entity_mut(player).insert(Player);
    let emitters = hierarchy::emitters(screen, &mut game.rng);
    let parents = (kind == Some(Kind::Children)).then(|| hierarchy::spawn_emitters(game, emitters));
    for index in 0..game.count {
        let bullet = Actor::roaming(BALL, screen, &mut game.rng);
        match &parents {
            // All emitters fire at once, so their bullets alternate in the order of spawning.
            Some(parents) => {
                let parent = ChildOf(parents[index % parents.len()]);
                spawn(game, kind, bullet, BULLET_RADIUS, (TARGET, parent));
            }
            None => spawn(game, kind, bullet, BULLET_RADIUS, TARGET),
        }
    }
}

/// Bullets all over the screen, and a player who detects them. Children are those of 50 emitters.
pub fn bullets(game: &mut Game, kind: Kind) {
    spawn_player_and_bullets(game, game.side.choose(Some(kind), None));
}

/// At the density of the bounce scene, all detect each other. Children have a parent each.
pub fn crowd(game: &mut Game, kind: Kind) {
    let (field, radius) = (centered(bounce_field(game.count)), ACTOR_WIDTH / 2.0);
    let kind = game.side.choose(Some(kind), None);
    if kind == Some(Kind::Children) {
        game.app.add_systems(PostUpdate, hierarchy::trail_children);
    }
    for _ in 0..game.count {
        let actor = Actor::roaming(BALL, field, &mut game.rng);
        if kind == Some(Kind::Children) {
            hierarchy::spawn_with_parent(game, actor.facing_ahead(), Collider::circle(radius));
        } else {
            spawn(game, kind, actor, radius, ());
        }
    }
}

/// Upright bullets, and in the variant one query each frame for those near the player.
pub fn region_query(game: &mut Game) {
    spawn_player_and_bullets(game, None);
    if game.side == Side::Variant {
        game.app.add_systems(Queries, look_round_player);
    }
}

fn look_round_player(
    space: SpatialQuery,
    player: Single<&Transform, With<Player>>,
    mut answers: ResMut<Answers>,
) {
    let (bomb, center) = (Collider::circle(BOMB_RADIUS), player.translation.truncate());
    let bullets = SpatialFilter::layers(TARGET.member_of);
    answers.in_region = space.overlapping(&bomb, center, bullets).len();
}
