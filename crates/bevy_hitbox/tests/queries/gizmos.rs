//! What `CollisionDebugPlugin` draws.

use bevy::gizmos::GizmoHandles;

use crate::queries::*;

impl Level {
    fn with_gizmos(change: impl FnOnce(&mut CollisionDebug)) -> Self {
        let mut level = Self::new();
        level
            .add_plugins((
                TaskPoolPlugin::default(),
                AssetPlugin::default(),
                CollisionDebugPlugin,
            ))
            .init_asset::<GizmoAsset>()
            .init_gizmo_group::<DefaultGizmoConfigGroup>();
        change(&mut level.world_mut().resource_mut());
        level
    }

    /// Runs a frame, and gives the ends of the lines that it drew.
    fn draw(&mut self) -> Vec<Vec2> {
        self.update();
        let assets = self.world().resource::<Assets<GizmoAsset>>();
        let handles = self
            .world()
            .resource::<GizmoHandles>()
            .handles()
            .values()
            .flatten();
        let buffers = handles.map(|handle| assets.get(handle).unwrap().buffer());
        let points =
            buffers.flat_map(|buffer| buffer.strip_positions.iter().chain(&buffer.list_positions));
        // NaN ends a strip.
        points
            .filter(|point| !point.is_nan())
            .map(|point| point.xy())
            .collect()
    }
}

#[test]
fn every_shape_is_drawn_as_it_is_tested() {
    let (rng, mut level) = (&mut Rng::with_seed(12), Level::with_gizmos(|_| {}));
    for case in 0..20 * KINDS {
        let body = Body::random(rng, case % KINDS, Vec2::ONE);
        let entity = level
            .world_mut()
            .spawn((body.collider.clone(), body.transform()))
            .id();
        let (drawn, region) = (level.draw(), body.region());
        assert!(
            drawn.iter().all(|&point| region.gap(point) < 0.6),
            "{body:?}"
        );
        for way in (0..12_u8).map(|step| Vec2::from_angle(f32::from(step) / 2.0)) {
            let drawn_reach = drawn
                .iter()
                .map(|point| point.dot(way))
                .fold(f32::MIN, f32::max);
            let reach = region
                .corners()
                .map(|corner| corner.as_vec2().dot(way))
                .fold(f32::MIN, f32::max);
            // A shape with no size gets a mark.
            let has_size = region
                .corners()
                .any(|corner| Some(corner) != region.corners().next());
            let slack = if has_size { 0.2 } else { 0.6 };
            assert!(
                (drawn_reach - reach).abs() < slack,
                "{drawn_reach} for {reach}: {body:?}"
            );
        }
        level.world_mut().despawn(entity);
    }
}

#[test]
fn each_switch_draws_its_own_part() {
    let drawn_with = |switches: [bool; 3]| {
        let mut level =
            Level::with_gizmos(|debug| [debug.colliders, debug.hits, debug.cells] = switches);
        for x in [0.0, 1.0, 50.0] {
            level.spawn(vec2(x, 0.0), Collider::rectangle(2.0, 2.0));
        }
        let drawn = level.draw();
        let cell = level
            .world()
            .resource::<LinearQuadtree>()
            .cells()
            .next()
            .unwrap()
            .bounds;
        [vec2(51.0, 1.0), vec2(1.0, 0.0), cell.max]
            .map(|point| drawn.iter().any(|other| other.distance(point) < 1e-3))
    };
    for switches in [
        [false; 3],
        [true, false, false],
        [false, true, false],
        [false, false, true],
    ] {
        assert_eq!(drawn_with(switches), switches);
    }
}

#[test]
fn a_huge_scene_is_drawn_only_up_to_the_cap() {
    let mut level = Level::with_gizmos(|debug| (debug.cells, debug.max_lines) = (true, 500));
    level.spawn(
        Vec2::ZERO,
        Collider::polyline(1.0, (0..5000_u16).map(|x| vec2(x.into(), -9.0))),
    );
    for x in 0..5000_u16 {
        level.spawn(vec2(x.into(), 0.0), Collider::circle(1.0));
    }
    assert!((1000..2500).contains(&level.draw().len()));
}

#[test]
fn missing_plugins_cause_no_panic() {
    let mut level = Level::new();
    level.add_plugins(CollisionDebugPlugin);
    level.spawn(Vec2::ZERO, Collider::circle(1.0));
    level.update();
    assert_eq!(level.world().resource::<CollisionStats>().colliders, 1);
    App::new().add_plugins(CollisionDebugPlugin).update();
}

#[test]
fn one_space_is_drawn_as_it_would_be_alone() {
    let drawn = |rooms: &[(u32, f32)], shown: Option<u32>| {
        let mut level = Level::with_gizmos(|debug| {
            debug.cells = true;
            debug.space = shown.map_or(debug.space, HitSpace);
        });
        for &(id, x) in rooms {
            let room = ChildOf(level.spawn(Vec2::ZERO, HitSpace(id)));
            let square = (Collider::rectangle(2.0, 2.0), room.clone());
            level.spawn(vec2(x, 0.0), square.clone());
            level.spawn(vec2(x, 1.0), (square, StaticCollider));
            let mut swarm = HitSwarm::new(Collider::rectangle(1.0, 8.0));
            swarm.push(vec2(x, 0.0), Rot2::IDENTITY);
            level.spawn(Vec2::ZERO, (swarm, room));
        }
        level.draw()
    };
    let rooms = [(0, -500.0), (5, 500.0)];
    for (shown, x) in [(None, -500.0), (Some(5), 500.0)] {
        let alone = drawn(&[(0, x)], None);
        assert!(alone.len() > 15);
        assert_eq!(drawn(&rooms, shown), alone);
    }
    assert_eq!(drawn(&rooms, Some(1)), []);
}
