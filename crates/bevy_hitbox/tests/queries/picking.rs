//! Clicks, from a pointer's input to an observer.

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{CameraProjection, RenderTarget, RenderTargetInfo, Viewport};
use bevy::picking::backend::PointerHits;
use bevy::picking::pointer::{Location, PointerAction, PointerId, PointerInput};
use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bevy_hitbox::prelude::*;

use super::Level;

#[cfg(feature = "bevy_0_19")]
type Clicked = Pointer<Click>;
#[cfg(not(feature = "bevy_0_19"))]
type Clicked = PointerClick;

const WINDOW: Vec2 = Vec2::new(800.0, 600.0);
const NOTHING: [Entity; 0] = [];

#[derive(Resource, Default)]
struct Clicks(Vec<(Entity, Vec3)>);

/// A window with a mouse and one camera, and no renderer.
#[derive(Deref, DerefMut)]
struct Screen {
    #[deref]
    level: Level,
    window: Entity,
    camera: Entity,
}

impl Screen {
    fn new() -> Self {
        let mut level = Level::new();
        level
            .add_plugins((TransformPlugin, PickingPlugin, InteractionPlugin))
            .add_plugins(CollisionPickingPlugin)
            .init_resource::<Clicks>();
        let world = level.world_mut();
        world.spawn(PointerId::Mouse);
        Self {
            window: world.spawn((Window::default(), PrimaryWindow)).id(),
            camera: world.spawn(camera(Vec2::ZERO, WINDOW)).id(),
            level,
        }
    }

    /// A circle of radius 10, whose clicks are noted.
    fn button(&mut self, place: Vec3, more: impl Bundle) -> Entity {
        let note = |click: On<Clicked>, mut clicks: ResMut<Clicks>| {
            clicks.0.push((click.entity, click.hit.position.unwrap()));
        };
        let circle = (Collider::circle(10.0), Transform::from_translation(place));
        let mut button = self.world_mut().spawn(circle);
        button.insert(more).observe(note).id()
    }

    fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world_mut().entity_mut(entity).insert(bundle);
    }

    fn settings(&mut self) -> Mut<'_, CollisionPickingSettings> {
        self.world_mut().resource_mut()
    }

    /// Clicks so far to the right of the window's middle, and above it. Returns who heard of it.
    fn click(&mut self, x: f32, y: f32) -> Vec<Entity> {
        self.insert_resource(Clicks::default()).update();
        let target = RenderTarget::default().normalize(Some(self.window));
        let location = Location {
            target: target.unwrap(),
            position: WINDOW / 2.0 + Vec2::new(x, -y),
        };
        for action in [
            PointerAction::Move { delta: Vec2::ONE },
            PointerAction::Press(PointerButton::Primary),
            PointerAction::Release(PointerButton::Primary),
        ] {
            let input = PointerInput::new(PointerId::Mouse, location.clone(), action);
            self.world_mut().write_message(input);
            self.update();
        }
        let clicks = &self.world().resource::<Clicks>().0;
        let mut heard: Vec<_> = clicks.iter().map(|click| click.0).collect();
        heard.sort_by_key(|entity| entity.index_u32());
        heard
    }
}

/// A 2D camera on a part of the window, with what the renderer would work out.
fn camera(corner: Vec2, size: Vec2) -> impl Bundle {
    let mut projection = OrthographicProjection::default_2d();
    projection.update(size.x, size.y);
    let mut camera = Camera {
        viewport: Some(Viewport {
            physical_position: corner.as_uvec2(),
            physical_size: size.as_uvec2(),
            ..default()
        }),
        ..default()
    };
    camera.computed.clip_from_view = projection.get_clip_from_view();
    camera.computed.target_info = Some(RenderTargetInfo {
        physical_size: WINDOW.as_uvec2(),
        scale_factor: 1.0,
    });
    (camera, Projection::Orthographic(projection))
}

#[test]
fn a_click_reaches_a_collider_by_its_shape_and_tells_where() {
    let mut screen = Screen::new();
    let button = screen.button(Vec3::new(100.0, 50.0, 3.0), StaticCollider);
    assert_eq!(screen.click(108.0, 58.0), NOTHING, "a corner of its box");
    assert_eq!(screen.click(106.0, 56.0), [button]);
    let point = screen.world().resource::<Clicks>().0[0].1;
    assert!(point.abs_diff_eq(Vec3::new(106.0, 56.0, 3.0), 1e-3));
}

#[test]
fn the_highest_z_blocks_the_rest_unless_pickable_says_otherwise() {
    let mut screen = Screen::new();
    let [middle, top, _] = [2.0, 5.0, -1.0].map(|z| screen.button(Vec3::Z * z, ()));
    assert_eq!(screen.click(0.0, 0.0), [top]);
    for (should_block_lower, is_hoverable, expected) in [
        (false, true, &[middle, top][..]),
        (false, false, &[middle]),
        (true, false, &[]),
    ] {
        let pickable = Pickable {
            should_block_lower,
            is_hoverable,
        };
        screen.insert(top, pickable);
        assert_eq!(screen.click(0.0, 0.0), expected, "{pickable:?}");
    }
}

#[test]
fn a_child_counts_at_its_world_z_and_its_click_bubbles_up() {
    let mut screen = Screen::new();
    let parent = screen.button(Vec3::new(100.0, 0.0, 10.0), ());
    let child = screen.button(Vec3::new(-100.0, 0.0, -1.0), ChildOf(parent));
    screen.button(Vec3::Z * 5.0, ());
    assert_eq!(screen.click(0.0, 0.0), [parent, child]);
}

#[test]
fn what_is_on_other_layers_or_render_layers_is_not_in_the_way() {
    let mut screen = Screen::new();
    let low = screen.button(Vec3::ZERO, HitLayers::new(0b01, 0));
    let high = screen.button(Vec3::Z, HitLayers::new(0b10, 0));
    let overlay = screen.button(Vec3::Z * 2.0, RenderLayers::layer(3));
    assert_eq!(screen.click(0.0, 0.0), [high]);
    screen.settings().layers = 0b01;
    assert_eq!(screen.click(0.0, 0.0), [low]);
    let camera = screen.camera;
    screen.insert(camera, RenderLayers::layer(3));
    assert_eq!(screen.click(0.0, 0.0), [overlay]);
}

#[test]
fn a_camera_may_be_moved_turned_zoomed_and_tilted() {
    let mut screen = Screen::new();
    let (camera, place) = (screen.camera, Vec3::new(500.0, 200.0, 100.0));
    let button = screen.button(place, ());
    // A tilted camera's ray passes over this, and not through it.
    screen.button(place + Vec3::Z * 200.0 + Vec3::Y * 30.0, ());
    let moved = Transform::from_xyz(400.0, 150.0, 0.0);
    for pose in [
        moved.with_scale(Vec3::new(2.0, 2.0, 1.0)),
        moved.with_rotation(Quat::from_rotation_z(1.0)),
        moved.with_rotation(Quat::from_rotation_x(0.6)),
    ] {
        screen.insert(camera, pose);
        let seen = pose.compute_affine().inverse().transform_point3(place);
        assert_eq!(screen.click(seen.x, seen.y), [button], "{pose:?}");
        assert_eq!(screen.click(seen.x + 12.0, seen.y), NOTHING, "{pose:?}");
    }
}

#[test]
fn nothing_is_picked_beyond_the_near_and_far_planes() {
    let mut screen = Screen::new();
    screen.button(Vec3::Z * 1001.0, ());
    screen.button(Vec3::Z * -1001.0, ());
    assert_eq!(screen.click(0.0, 0.0), NOTHING);
    let within = screen.button(Vec3::Z * -999.0, ());
    assert_eq!(screen.click(0.0, 0.0), [within]);
}

#[test]
fn an_inset_camera_wins_within_its_viewport_while_it_is_active_and_allowed() {
    let mut screen = Screen::new();
    // It shows the origin in the middle of the window's upper left quarter.
    let inset = screen.spawn(Vec2::ZERO, camera(Vec2::ZERO, WINDOW / 2.0));
    screen.world_mut().get_mut::<Camera>(inset).unwrap().order = 1;
    let in_inset = screen.button(Vec3::ZERO, ());
    let behind = screen.button(Vec3::new(-200.0, 150.0, 9.0), ());
    assert_eq!(screen.click(-200.0, 150.0), [in_inset]);
    screen.button(Vec3::X * 250.0, ());
    assert_eq!(screen.click(50.0, 150.0), NOTHING, "beside the inset");

    screen.settings().require_markers = true;
    assert_eq!(screen.click(-200.0, 150.0), NOTHING);
    let camera = screen.camera;
    screen.insert(camera, CollisionPickingCamera);
    assert_eq!(screen.click(-200.0, 150.0), [behind]);

    screen.insert(inset, CollisionPickingCamera);
    let mut inset = screen.world_mut().get_mut::<Camera>(inset).unwrap();
    inset.is_active = false;
    assert_eq!(screen.click(-200.0, 150.0), [behind]);
}

#[test]
fn a_missing_plugin_is_no_panic() {
    let mut without_picking = Level::new();
    without_picking.add_plugins(CollisionPickingPlugin).update();

    let mut app = App::new();
    app.add_plugins((PickingPlugin, CollisionPickingPlugin));
    app.update();
    let hits = app.world().resource::<Messages<PointerHits>>();
    assert!(hits.is_empty());
}

#[test]
fn a_camera_picks_in_its_own_space_or_its_ancestors() {
    let mut screen = Screen::new();
    let buttons =
        [0, 1, 2].map(|id: u8| screen.button(Vec3::Z * f32::from(id), HitSpace(id.into())));
    assert_eq!(screen.click(0.0, 0.0), [buttons[0]]);
    let (camera, room) = (screen.camera, screen.spawn(Vec2::ZERO, HitSpace(1)));
    screen.insert(camera, ChildOf(room));
    assert_eq!(screen.click(0.0, 0.0), [buttons[1]]);
    screen.insert(camera, HitSpace(2));
    assert_eq!(screen.click(0.0, 0.0), [buttons[2]]);
    screen.insert(camera, HitSpace(3));
    assert_eq!(screen.click(0.0, 0.0), NOTHING);
}
