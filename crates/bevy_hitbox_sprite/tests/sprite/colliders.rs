//! Colliders from sprites.

use bevy::asset::RenderAssetUsages;
use bevy::ecs::{entity_disabling::Disabled, schedule::SingleThreadedExecutor};
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::sprite::{Anchor, SpriteScalingMode::*};
use bevy::{image::TextureAtlasPlugin, prelude::*};
use bevy_hitbox::prelude::*;
use bevy_hitbox_sprite::{ColliderFromSprite, ColliderFromSpritePlugin};

use crate::log;
use crate::stage::{BLACK, SIDE, Stage};

/// Three frames of 4 × 4: an L, a ring with a faint pixel, and nothing.
const SHEET: [&str; 4] = [
    "#...###+....",
    "#...#.#.....",
    "#...###.....",
    "###.........",
];

fn image(rows: &[&str]) -> Image {
    let alpha = |letter| [0, 100, 255][".+#".find(letter).unwrap()];
    let letters = rows.iter().flat_map(|row| row.chars());
    let data = letters.flat_map(|letter| [255, 255, 255, alpha(letter)]);
    let size = Extent3d {
        width: rows[0].len() as u32,
        height: rows.len() as u32,
        ..default()
    };
    let (format, usage) = (TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::all());
    Image::new(size, TextureDimension::D2, data.collect(), format, usage)
}

fn first_frame(world: &mut World, rows: &[&str]) -> Sprite {
    let layout = world.add_asset(TextureAtlasLayout::from_grid(
        UVec2::splat(4),
        3,
        1,
        None,
        None,
    ));
    Sprite::from_atlas_image(world.add_asset(image(rows)), layout.into())
}

fn game() -> (App, Sprite) {
    log::capture();
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        AssetPlugin::default(),
        ImagePlugin::default(),
    ))
    .add_plugins((
        TextureAtlasPlugin,
        CollisionPlugin::default(),
        ColliderFromSpritePlugin,
    ));
    // The warnings that a test sees are those of its own thread.
    app.edit_schedule(PostUpdate, |it| {
        it.set_executor(SingleThreadedExecutor::new());
    });
    let sprite = first_frame(app.world_mut(), &SHEET);
    (app, sprite)
}

fn spawn(app: &mut App, sprite: &Sprite) -> Entity {
    (app.world_mut()
        .spawn((sprite.clone(), ColliderFromSprite::default())))
    .id()
}

fn show(app: &mut App, entity: Entity, frame: usize) {
    let mut sprite = app.world_mut().get_mut::<Sprite>(entity).unwrap();
    sprite.texture_atlas.as_mut().unwrap().index = frame;
}

fn covers(world: &World, entity: Entity, point: Vec2) -> bool {
    let collider = world.get::<Collider>(entity).unwrap();
    collider.overlaps(Vec2::ZERO, &Collider::point(), point)
}

/// What the collider covers of the 4 × 4 about its entity, after one more frame.
fn drawing(app: &mut App, entity: Entity) -> String {
    app.update();
    let letter = |x, y: f32| {
        if covers(app.world(), entity, vec2(x, -y)) {
            '#'
        } else {
            '.'
        }
    };
    let places = [-1.5, -0.5, 0.5, 1.5];
    places
        .map(|y| String::from_iter(places.map(|x| letter(x, y))))
        .join(" ")
}

#[test]
fn the_collider_follows_the_sprite() {
    let (mut app, sprite) = game();
    let hero = spawn(&mut app, &sprite);
    assert_eq!(drawing(&mut app, hero), "#... #... #... ###.");
    app.world_mut().get_mut::<Sprite>(hero).unwrap().flip_x = true;
    assert_eq!(drawing(&mut app, hero), "...# ...# ...# .###");
    app.world_mut()
        .entity_mut(hero)
        .insert(Anchor::BOTTOM_RIGHT);
    assert_eq!(drawing(&mut app, hero), ".#.. ##.. .... ....");
    app.world_mut().get_mut::<Sprite>(hero).unwrap().custom_size = Some(vec2(8.0, 4.0));
    assert_eq!(drawing(&mut app, hero), "##.. ##.. .... ....");

    app.world_mut()
        .entity_mut(hero)
        .insert((sprite, Anchor::CENTER));
    show(&mut app, hero, 1);
    assert_eq!(drawing(&mut app, hero), "###. #.#. ###. ....");
    let faint = ColliderFromSprite::default().with_alpha_threshold(0.3);
    app.world_mut().entity_mut(hero).insert(faint);
    assert_eq!(drawing(&mut app, hero), "#### #.#. ###. ....");
    show(&mut app, hero, 2);
    assert_eq!(drawing(&mut app, hero), ".... .... .... ....");
    assert_eq!(log::take_warnings(), [""; 0]);
}

#[test]
fn a_pooled_sprite_hits_in_the_frame_in_which_it_changes() {
    let (mut app, sprite) = game();
    let sword = spawn(&mut app, &sprite);
    app.world_mut()
        .spawn((Collider::point(), Transform::from_xyz(-1.5, 1.5, 0.0)));
    let starts = |app: &mut App| {
        app.update();
        app.world().resource::<Hits>().started().count()
    };
    assert_eq!(starts(&mut app), 2);
    show(&mut app, sword, 1);
    app.world_mut()
        .get_mut::<Collider>(sword)
        .unwrap()
        .restart();
    assert_eq!(starts(&mut app), 2);

    app.world_mut().entity_mut(sword).insert(Disabled);
    show(&mut app, sword, 2);
    app.update();
    app.world_mut().entity_mut(sword).remove::<Disabled>();
    assert_eq!(starts(&mut app), 0);
    show(&mut app, sword, 0);
    assert_eq!(starts(&mut app), 2);
}

#[test]
fn the_collider_waits_for_its_image_and_follows_a_reload() {
    let (mut app, mut sprite) = game();
    sprite.image = app.world().resource::<Assets<Image>>().reserve_handle();
    let hero = spawn(&mut app, &sprite);
    assert_eq!(drawing(&mut app, hero), ".... .... .... ....");
    for (rows, expected) in [
        (SHEET, "#... #... #... ###."),
        (["..#."; 4], "..#. ..#. ..#. ..#."),
    ] {
        let mut images = app.world_mut().resource_mut::<Assets<Image>>();
        images.insert(&sprite.image, image(&rows)).unwrap();
        assert_eq!(drawing(&mut app, hero), expected);
    }
}

#[test]
fn sprites_share_the_outline_of_a_frame() {
    let (mut app, sprite) = game();
    let outline = |app: &mut App, entity| {
        app.update();
        match app.world().get::<Collider>(entity).unwrap().shape() {
            ColliderShape::Polygon(polygon) => polygon.clone(),
            other => panic!("{other:?}"),
        }
    };
    for flip_x in [false, true] {
        let sprite = Sprite {
            flip_x,
            ..sprite.clone()
        };
        let [first, second] = [(); 2].map(|()| spawn(&mut app, &sprite));
        let before = outline(&mut app, first);
        show(&mut app, second, 1);
        assert_ne!(outline(&mut app, second), before);
        show(&mut app, second, 0);
        assert!(std::ptr::eq(
            outline(&mut app, second).outline(),
            before.outline()
        ));
    }
}

#[test]
fn an_image_that_cannot_be_read_is_named_once_and_harms_no_other() {
    let spoilers: [(fn(&mut Image), _); 3] = [
        (
            |it| it.texture_descriptor.format = TextureFormat::Bc7RgbaUnorm,
            "Bc7",
        ),
        (
            |it| it.asset_usage = RenderAssetUsages::RENDER_WORLD,
            "MAIN_WORLD",
        ),
        (|it| it.data = None, "not initialized"),
    ];
    for (spoil, cause) in spoilers {
        let (mut app, good) = game();
        let (mut bad, mut pixels) = (good.clone(), image(&SHEET));
        spoil(&mut pixels);
        bad.image = app.world().load_asset("art/boss.ktx2");
        let mut images = app.world_mut().resource_mut::<Assets<Image>>();
        images.insert(&bad.image, pixels).unwrap();
        let [boss, hero] = [bad, good].map(|sprite| spawn(&mut app, &sprite));
        assert_eq!(drawing(&mut app, hero), "#... #... #... ###.");
        show(&mut app, boss, 1);
        assert_eq!(drawing(&mut app, boss), ".... .... .... ....");
        let [warning] = &log::take_warnings()[..] else {
            panic!("{cause}")
        };
        assert!(
            warning.contains("art/boss.ktx2") && warning.contains(cause),
            "{warning}"
        );
    }
}

#[test]
#[ignore = "needs a GPU, or a software driver such as Mesa's for Vulkan"]
fn the_collider_covers_the_pixels_that_are_drawn() {
    let mut stage = Stage::new();
    let sprite = first_frame(stage.world(), &["#..#", "#.##", "#...", "###."]);
    let sliced = TextureSlicer {
        border: BorderRect::all(1.0),
        ..default()
    };
    let tiled = SpriteImageMode::Tiled {
        tile_x: true,
        tile_y: false,
        stretch_value: 3.0,
    };
    let modes = [FillStart, FillEnd, FitStart, FitCenter, FitEnd].map(SpriteImageMode::Scale);
    let modes = modes.into_iter().chain([
        SpriteImageMode::Auto,
        SpriteImageMode::Sliced(sliced),
        tiled,
    ]);
    for image_mode in modes {
        for (size, flip_x, flip_y, anchor) in [
            (vec2(24.0, 12.0), true, false, Anchor::CENTER),
            (vec2(12.0, 24.0), false, true, Anchor::BOTTOM_RIGHT),
        ] {
            stage.clear();
            let (image_mode, custom_size) = (image_mode.clone(), Some(size));
            let sprite = Sprite {
                flip_x,
                flip_y,
                image_mode,
                custom_size,
                ..sprite.clone()
            };
            let entity = stage.spawn((sprite.clone(), anchor, ColliderFromSprite::default()));
            let (picture, half) = (stage.picture(), SIDE as i32 / 2);
            assert!(picture.covered() > 20, "{sprite:?}");
            for (x, y) in (-half..half).flat_map(|y| (-half..half).map(move |x| (x, y))) {
                let is_solid = covers(stage.world(), entity, ivec2(x, y).as_vec2() + 0.5);
                assert_eq!(is_solid, picture.at(x, y) != BLACK, "{x} {y} {sprite:?}");
            }
        }
    }
}
