//! Random turning sweeps of every shape, held to an oracle that tests many poses along the way.

use crate::melee::*;
use crate::oracle::{Body, between, point_within};

const STEPS: u16 = 300;

/// The first kinds are the oracle's, and of those the last is a polyline.
const SIMPLE_KINDS: usize = 8;
const KINDS: usize = SIMPLE_KINDS + 4;

#[derive(Clone, Debug)]
struct Mover {
    kind: usize,
    /// As it is at the end.
    body: Body,
    travel: Vec2,
    turn: f32,
    swept: Option<Swept>,
}

fn many_parts(rng: &mut Rng, kind: usize) -> Collider {
    match kind - SIMPLE_KINDS {
        0 => {
            let corner = |it: u8| Vec2::from_angle(f32::from(it) * 0.69) * between(rng, 1.0, 6.0);
            Collider::polygon((0..9).map(corner).collect::<Vec<_>>()).unwrap()
        }
        1 => Collider::compound((0..3).map(|_| {
            let pose = Isometry2d::new(point_within(rng, 4.0), Rot2::radians(rng.f32() * 6.0));
            let kind = rng.usize(..SIMPLE_KINDS);
            (pose, Body::random(rng, kind, Vec2::ZERO).collider)
        })),
        2 => {
            let mut map = HitTileMap::new(UVec2::new(5, 4), Vec2::new(1.5, 1.0));
            for _ in 0..7 {
                map.set(UVec2::new(rng.u32(..5), rng.u32(..4)), HitTile::Solid);
            }
            Collider::tiles(map)
        }
        _ => Collider::sector(between(rng, 1.0, 5.0), between(rng, 0.1, 3.1)),
    }
}

impl Mover {
    fn random(rng: &mut Rng, kind: usize, position: Vec2, swept: Option<Swept>) -> Self {
        let mut body = Body::random(rng, kind % SIMPLE_KINDS, position);
        if kind >= SIMPLE_KINDS {
            body.collider = many_parts(rng, kind);
        }
        body.collider
            .set_offset(point_within(rng, 5.0) * f32::from(rng.u8(..2)));
        let speed = [0.0, 2.0, 15.0][rng.usize(..3)];
        let most_turn = [0.02, 1.0, 3.1, 3.1][rng.usize(..4)];
        Self {
            kind,
            body,
            travel: point_within(rng, speed) * f32::from(swept.is_some()),
            turn: between(rng, -most_turn, most_turn)
                * f32::from(swept.as_ref().is_some_and(Swept::is_turning)),
            swept,
        }
    }

    fn at(&self, time: f32) -> Body {
        Body {
            position: self.body.position + self.travel * (time - 1.0),
            angle: self.body.angle + self.turn * (time - 1.0),
            ..self.body.clone()
        }
    }

    /// The manual's, for this one's share.
    fn tolerance(&self) -> f32 {
        let pose = Transform::from_scale(self.body.scale.extend(1.0));
        let bounds = self.body.collider.bounds(pose).unwrap();
        let reach = bounds.min.abs().max(bounds.max.abs()).length();
        (0.0002 * self.turn.abs() + 0.000002) * reach
            + 0.000001 * (self.body.position.length() + 15.0)
    }

    /// With a `parent`, that takes the place, half the turn and an even scale.
    fn pose(&self, game: &mut Game, time: f32, (entity, parent): (Entity, Option<Entity>)) {
        let mut own = self.at(time).transform();
        if let Some(parent) = parent {
            let half = Quat::from_rotation_z(self.at(time).angle / 2.0);
            *game.transform(parent) = own.with_rotation(half).with_scale(Vec3::splat(2.0));
            own = Transform::from_rotation(half).with_scale(own.scale / 2.0);
        }
        *game.transform(entity) = own;
    }

    /// Whether a point is on it or in it at a time, to within `slack`.
    fn is_near(&self, time: f32, point: Vec2, slack: f32) -> bool {
        let body = self.at(time);
        if self.kind < SIMPLE_KINDS {
            body.region().gap(point) <= slack.into()
        } else {
            Collider::circle(slack).overlaps(point, &body.collider, body.transform())
        }
    }
}

fn depth_at(time: f32, a: &Mover, b: &Mover) -> Option<f32> {
    let (a, b) = (a.at(time), b.at(time));
    let contact = (a.collider).contact(a.transform(), &b.collider, b.transform());
    contact.map(|contact| contact.depth)
}

/// Returns 0 for a miss, 1 for a hit from the start, and 2 for one on the way.
fn check(a: &Mover, b: &Mover, found: Option<Hit>) -> usize {
    let impact = found.map(|hit| hit.impact.expect("one of them has turned"));
    let (slack, until) = (
        a.tolerance() + b.tolerance(),
        impact.map_or(2.0, |it| it.time),
    );
    let times = (0..=STEPS).map(|step| f32::from(step) / f32::from(STEPS));
    for time in times.take_while(|&time| time < until) {
        let is_clear = depth_at(time, a, b).is_none_or(|depth| depth < 1e-4);
        assert!(is_clear, "they overlap at {time}: {impact:?}\n{a:?}\n{b:?}");
    }
    let Some(Impact {
        time,
        point,
        normal,
        ..
    }) = impact
    else {
        return 0;
    };
    assert!(normal.is_normalized() && (0.0..=1.0).contains(&time));
    if time == 0.0 && depth_at(0.0, a, b).is_some() {
        return 1;
    }
    let are_near = a.is_near(time, point, slack) && b.is_near(time, point, slack);
    assert!(are_near, "they are apart: {impact:?}\n{a:?}\n{b:?}");
    for (mover, side) in [(a, 1.0), (b, -1.0)] {
        let height = |corner: bevy::math::DVec2| (corner.as_vec2() - point).dot(normal) * side;
        let is_on_its_side = mover.kind >= SIMPLE_KINDS - 1
            || (mover.at(time).region().corners()).all(|corner| height(corner) > -slack);
        assert!(
            is_on_its_side,
            "the normal does not part them: {impact:?}\n{a:?}\n{b:?}"
        );
    }
    2
}

fn swing_through_crowds(seed: u64, cases: usize, center: Vec2) {
    let (mut game, rng, mut outcomes) = (Game::new(), &mut Rng::with_seed(seed), [0; 3]);
    for case in 0..cases {
        let mut movers = vec![Mover::random(
            rng,
            case % KINDS,
            center,
            Some(Swept::turning()),
        )];
        movers.extend((0..KINDS).map(|kind| {
            let swept = [None, Some(Swept::default()), Some(Swept::turning())];
            let (swept, spot) = (rng.choice(swept).unwrap(), point_within(rng, 11.0));
            Mover::random(rng, kind, center + spot, swept)
        }));
        let mut spawn = |(number, mover): (usize, &Mover)| {
            let parent = rng.bool().then(|| game.add(Transform::IDENTITY));
            let layers = if number == 0 { WEAPON } else { TARGET };
            let mut entity = game.spawn((mover.body.collider.clone(), layers));
            entity.insert_if(
                mover.swept.clone().unwrap_or_default(),
                mover.swept.is_some(),
            );
            entity.insert_if(StaticCollider, number > 0 && rng.bool());
            parent.inspect(|&parent| _ = entity.insert(ChildOf(parent)));
            (entity.insert(HitOrder(rng.u64(..))).id(), parent)
        };
        let entities: Vec<_> = movers.iter().enumerate().map(&mut spawn).collect();
        for time in [0.0, 1.0] {
            (movers.iter().zip(&entities)).for_each(|(it, &ids)| it.pose(&mut game, time, ids));
            game.pass();
        }
        for (other, (entity, _)) in movers.iter().zip(&entities).skip(1) {
            let found = game.hits().get(entities[0].0, *entity);
            // A circle on its pivot has no turn to sweep, and may have stood still.
            if found.is_none_or(|hit| hit.impact.is_some()) {
                outcomes[check(&movers[0], other, found)] += 1;
            } else {
                assert!(movers[0].kind <= 3 && movers[0].body.collider.offset() == Vec2::ZERO);
            }
        }
        for (entity, parent) in entities {
            game.despawn(parent.unwrap_or(entity));
        }
    }
    assert!(
        outcomes.iter().all(|&count| count > cases / 2),
        "{outcomes:?}"
    );
}

#[test]
fn a_turning_sweep_misses_nothing_and_finds_nothing_off_its_arc() {
    swing_through_crowds(1, 30 * KINDS, Vec2::ZERO);
}

#[test]
fn it_holds_away_from_the_origin() {
    swing_through_crowds(2, 10 * KINDS, Vec2::new(300.0, -200.0));
}
