//! Reads the pixels that swarms are drawn to.

use bevy::camera::{CompositingSpace, Hdr, Viewport, visibility::RenderLayers};
use bevy::{core_pipeline::tonemapping::Tonemapping, prelude::*, sprite::Anchor};
use bevy_hitbox::prelude::*;
use bevy_hitbox_sprite::SwarmSprite;

use crate::stage::*;

/// The checks share one renderer, since to start it takes longer than they do.
#[test]
#[ignore = "needs a GPU, or a software driver such as Mesa's for Vulkan"]
fn swarms_are_drawn_as_documented() {
    let mut stage = Stage::new();
    for check in [
        members_have_their_own_scale_color_and_frame,
        looks_stay_with_their_members,
        a_swarm_grows_and_shrinks,
        z_orders_swarms_among_sprites_and_meshes,
        hidden_swarms_are_not_drawn,
        each_camera_draws_its_own_layers,
        bad_input_harms_nothing_else,
        members_look_like_sprites,
        cameras_treat_members_like_sprites,
    ] {
        stage.clear();
        check(&mut stage);
    }
}

/// Members along the x axis.
fn row<const N: usize>(places: [i32; N]) -> (HitSwarm, [MemberId; N]) {
    let mut swarm = HitSwarm::default();
    for x in places {
        swarm.push(vec2(x as f32, 0.0), Rot2::IDENTITY);
    }
    let members = swarm.ids().try_into().unwrap();
    (swarm, members)
}

fn square(pixel: Pixel) -> Sprite {
    Sprite::from_color(color(pixel), Vec2::splat(8.0))
}

fn squares<const N: usize>(pixel: Pixel, places: [i32; N]) -> impl Bundle {
    (row(places).0, SwarmSprite::new(square(pixel)))
}

fn members_have_their_own_scale_color_and_frame(stage: &mut Stage) {
    let (mut swarm, [_, _, red, bar]) = row([-24, -8, 8, 24]);
    let mut sprite = SwarmSprite::new(frame(PLAIN));
    swarm.set_scale(1, 2.0);
    sprite.set_color(red, color(RED));
    sprite.set_frame(bar, BAR);
    stage.spawn((swarm, sprite));

    let picture = stage.picture();
    let middles = [-24, -8, 8, 24].map(|x| picture.at(x, 0));
    assert_eq!(middles, [WHITE, WHITE, RED, GREEN]);
    assert_eq!([picture.at(-24, 7), picture.at(-8, 7)], [BLACK, WHITE]);
    let areas = [WHITE, RED, GREEN].map(|pixel| picture.count(pixel));
    assert_eq!(areas, [8 * 8 + 16 * 16, 8 * 8, 4 * 8]);
}

fn looks_stay_with_their_members(stage: &mut Stage) {
    let places = [-24, -12, 0, 12, 24];
    let (swarm, [red, _, _, bar, blue]) = row(places);
    let mut sprite = SwarmSprite::new(frame(PLAIN));
    sprite.set_color(red, color(RED));
    sprite.set_frame(bar, BAR);
    sprite.set_color(blue, color(BLUE));
    let entity = stage.spawn((swarm, sprite));
    let mut after = |change: &dyn Fn(&mut HitSwarm, &mut SwarmSprite)| {
        let mut query = stage.world().query::<(&mut HitSwarm, &mut SwarmSprite)>();
        let (mut swarm, mut sprite) = query.get_mut(stage.world(), entity).unwrap();
        change(&mut swarm, &mut sprite);
        let picture = stage.picture();
        places.map(|x| picture.at(x, 0))
    };

    assert_eq!(after(&|_, _| ()), [RED, WHITE, WHITE, GREEN, BLUE]);
    let replaced = after(&|swarm, _| {
        swarm.swap_remove(0);
        swarm.push(vec2(-24.0, 0.0), Rot2::IDENTITY);
    });
    assert_eq!(replaced, [WHITE, WHITE, WHITE, GREEN, BLUE]);
    let thinned = after(&|swarm, _| swarm.retain(|_, position, _| position.x != -12.0));
    assert_eq!(thinned, [WHITE, BLACK, WHITE, GREEN, BLUE]);
    let reset = after(&|_, sprite| {
        sprite.reset_color(blue);
        sprite.reset_frame(bar);
        sprite.sprite.color = color(RED);
    });
    assert_eq!(reset, [RED, BLACK, RED, RED, RED]);
}

fn a_swarm_grows_and_shrinks(stage: &mut Stage) {
    let entity = stage.spawn(SwarmSprite::new(Sprite::sized(Vec2::ONE)));
    for members in [3, 1000, 2, 0, 5] {
        let mut swarm = HitSwarm::default();
        for number in 0..members {
            let pixel = uvec2(number % 32, number / 32).as_vec2();
            swarm.push(pixel + 0.5, Rot2::IDENTITY);
        }
        stage.insert(entity, swarm);
        assert_eq!(stage.picture().count(WHITE), members as usize);
    }
}

fn z_orders_swarms_among_sprites_and_meshes(stage: &mut Stage) {
    let at = |x, z| Transform::from_xyz(x, 0.0, z);
    let places = [-25, -15, -5, 5, 15, 25];
    let mut meshes = stage.world().resource_mut::<Assets<Mesh>>();
    let mesh = Mesh2d(meshes.add(Rectangle::from_length(8.0)));
    let mut materials = stage.world().resource_mut::<Assets<ColorMaterial>>();
    let [opaque, translucent] =
        [1.0, 0.5].map(|alpha| MeshMaterial2d(materials.add(color(BLUE).with_alpha(alpha))));

    // Its z comes from a parent. Neither its x nor a mesh of its own makes a difference.
    let parent = stage.spawn((at(100.0, 5.0), Visibility::default()));
    let own_mesh = (mesh.clone(), translucent);
    stage.spawn((squares(WHITE, places), ChildOf(parent), own_mesh));
    stage.spawn((square(RED), at(-25.0, 4.0)));
    stage.spawn((square(RED), at(-15.0, 5.0)));
    stage.spawn((square(RED), at(-5.0, 6.0)));
    stage.spawn((squares(GREEN, [5]), at(0.0, 4.0)));
    stage.spawn((squares(GREEN, [15]), at(0.0, 6.0)));
    stage.spawn((mesh, opaque, at(25.0, 6.0)));

    let picture = stage.picture();
    let in_front = places.map(|x| picture.at(x, 0));
    assert_eq!(in_front, [WHITE, WHITE, RED, WHITE, GREEN, BLUE]);
}

fn hidden_swarms_are_not_drawn(stage: &mut Stage) {
    let parent = stage.spawn((Transform::default(), Visibility::Hidden));
    let child = stage.spawn((squares(RED, [-10]), ChildOf(parent)));
    let other = stage.spawn(squares(GREEN, [10]));
    let shown = |picture: Picture| [picture.at(-10, 0), picture.at(10, 0)];
    assert_eq!(shown(stage.picture()), [BLACK, GREEN]);

    stage.insert(parent, Visibility::Inherited);
    stage.insert(other, Visibility::Hidden);
    assert_eq!(shown(stage.picture()), [RED, BLACK]);

    stage.world().entity_mut(child).remove::<SwarmSprite>();
    assert_eq!(shown(stage.picture()), [BLACK, BLACK]);
}

fn each_camera_draws_its_own_layers(stage: &mut Stage) {
    let half = |order: u32| Camera {
        order: order as isize,
        viewport: Some(Viewport {
            physical_position: uvec2(0, order * SIDE / 2),
            physical_size: uvec2(SIDE, SIDE / 2),
            ..default()
        }),
        ..default()
    };
    let (upper, lower) = (stage.clear(), stage.spawn_camera());
    stage.insert(upper, half(0));
    let aside = Transform::from_xyz(10.0, 0.0, 0.0);
    stage.insert(lower, (half(1), RenderLayers::layer(1), aside));
    stage.spawn(squares(RED, [-10]));
    stage.spawn((squares(GREEN, [0]), RenderLayers::layer(1)));
    stage.spawn((squares(BLUE, [10]), RenderLayers::from_layers(&[0, 1])));
    stage.spawn((squares(WHITE, [20]), RenderLayers::layer(2)));

    let picture = stage.picture();
    let seen = |y, camera_x: i32| [-10, 0, 10, 20].map(|x| picture.at(x - camera_x, y));
    assert_eq!(seen(16, 0), [RED, BLACK, BLUE, BLACK]);
    assert_eq!(seen(-16, 10), [BLACK, GREEN, BLUE, BLACK]);
}

fn bad_input_harms_nothing_else(stage: &mut Stage) {
    let missing = stage.world().resource::<Assets<Image>>().reserve_handle();
    stage.spawn((row([-20]).0, SwarmSprite::new(missing)));
    stage.spawn(SwarmSprite::new(square(RED)));

    let (mut swarm, [.., gone]) = row([20, 0, 0, 0, 0, 0]);
    let mut sprite = SwarmSprite::new(frame(PLAIN));
    swarm.remove(gone);
    sprite.set_color(gone, color(RED));
    sprite.set_frame(gone, usize::MAX);
    let (positions, rotations) = swarm.poses_mut();
    (positions[1].x, positions[2].y, rotations[3].cos) = (f32::NAN, f32::INFINITY, f32::NAN);
    swarm.set_scale(4, f32::NAN);
    stage.spawn((swarm, sprite));

    let picture = stage.picture();
    assert_eq!((picture.at(20, 0), picture.covered()), (WHITE, 8 * 8));
}

/// Draws the same things as members and as entities, and compares the two pictures.
#[track_caller]
fn assert_alike(stage: &mut Stage, sprite: &Sprite, anchor: Anchor, camera: impl Bundle + Clone) {
    let tint = Color::srgba(0.9, 0.7, 0.4, 0.8);
    let turn = Rot2::from_sin_cos(0.6, 0.8);
    let things = [
        (vec2(-16.0, 16.0), Rot2::IDENTITY, 1.0, None, None),
        (vec2(14.1, 14.2), turn, 1.5, Some(tint), None),
        (vec2(-16.0, -16.0), Rot2::FRAC_PI_2, 1.0, None, Some(BAR)),
        (vec2(14.0, -16.0), Rot2::IDENTITY, 1.0, None, Some(99)),
    ];

    let entity = stage.clear();
    stage.insert(entity, camera.clone());
    let (mut swarm, mut swarm_sprite) = (HitSwarm::default(), SwarmSprite::new(sprite.clone()));
    for (index, (position, rotation, scale, color, frame)) in things.into_iter().enumerate() {
        swarm.push(position, rotation);
        let member = swarm.ids()[index];
        swarm.set_scale(index, scale);
        color.inspect(|&color| swarm_sprite.set_color(member, color));
        frame.inspect(|&frame| swarm_sprite.set_frame(member, frame));
    }
    stage.spawn((swarm, swarm_sprite, anchor));
    let members = stage.picture();

    let entity = stage.clear();
    stage.insert(entity, camera);
    for (position, rotation, scale, color, frame) in things {
        let mut sprite = sprite.clone();
        sprite.color = color.unwrap_or(sprite.color);
        if let Some((atlas, frame)) = sprite.texture_atlas.as_mut().zip(frame) {
            atlas.index = frame;
        }
        let transform = Transform::from_translation(position.extend(0.0))
            .with_rotation(Quat::from_rotation_z(rotation.as_radians()))
            .with_scale(Vec3::splat(scale));
        stage.spawn((sprite, transform, anchor));
    }
    let entities = stage.picture();

    assert!(entities.covered() > 100, "too little is drawn to compare");
    // Rounding may move a slanted edge across the center of a pixel.
    let differences = members.differences(&entities);
    assert!(differences <= 2, "{differences} pixels differ");
}

fn members_look_like_sprites(stage: &mut Stage) {
    let mut sprite = frame(QUARTERS);
    assert_alike(stage, &sprite, Anchor::CENTER, ());

    (sprite.flip_x, sprite.color) = (true, Color::srgb(0.5, 1.0, 0.8));
    sprite.rect = Some(Rect::new(1.0, 2.0, 7.0, 8.0));
    assert_alike(stage, &sprite, Anchor::BOTTOM_LEFT, ());

    (sprite.flip_x, sprite.flip_y, sprite.texture_atlas) = (false, true, None);
    sprite.rect = Some(Rect::new(8.0, 0.0, 16.0, 8.0));
    sprite.custom_size = Some(vec2(8.0, 16.0));
    assert_alike(stage, &sprite, Anchor::CENTER_RIGHT, ());

    assert_alike(stage, &sprite.image.into(), Anchor::CENTER, ());
}

fn cameras_treat_members_like_sprites(stage: &mut Stage) {
    let (sprite, anchor) = (frame(QUARTERS), Anchor::CENTER);
    let tone_mapped = (Tonemapping::Reinhard, CompositingSpace::Srgb);
    assert_alike(stage, &sprite, anchor, tone_mapped);
    let hdr = (Hdr, Msaa::Sample4, CompositingSpace::Oklab);
    assert_alike(stage, &sprite, anchor, hdr);
}
