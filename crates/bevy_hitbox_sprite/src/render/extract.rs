//! Copies the visible swarms to the render world.

use bevy::{camera::visibility::RenderLayers, prelude::*, render::Extract, sprite::Anchor};
use bevy_hitbox::HitSwarm;

use super::batch::{Batch, Batches};
use super::pipeline::{Look, WHOLE_IMAGE};
use crate::SwarmSprite;
use crate::shown_rect::shown_rect;

type Drawn<'a> = (
    Entity,
    &'a HitSwarm,
    &'a SwarmSprite,
    &'a Anchor,
    &'a GlobalTransform,
    &'a InheritedVisibility,
    Option<&'a RenderLayers>,
);

pub(super) fn extract(
    swarms: Extract<Query<Drawn>>,
    layouts: Extract<Res<Assets<TextureAtlasLayout>>>,
    mut batches: ResMut<Batches>,
) {
    let mut previous = std::mem::take(&mut batches.0);
    for (entity, swarm, swarm_sprite, anchor, transform, visibility, layers) in &swarms {
        if !visibility.get() || swarm.is_empty() {
            continue;
        }
        let sprite = &swarm_sprite.sprite;
        let layout = (sprite.texture_atlas.as_ref()).and_then(|atlas| layouts.get(&atlas.layout));
        let frames = layout.map_or(&[][..], |layout| &layout.textures);
        let rect_of = |frame| corners(shown_rect(frames.get(frame), sprite.rect));

        let mut batch = previous.remove(&entity).unwrap_or_default();
        batch.image = sprite.image.id();
        batch.layers = layers.cloned().unwrap_or_default();
        copy_members(swarm, swarm_sprite, rect_of, &mut batch);
        batch.look.set(Look {
            color: sprite.color.to_linear().to_vec4(),
            rect: rect_of(swarm_sprite.shared_frame()),
            // The upload fills it in.
            image_size: Vec2::ZERO,
            custom_size: sprite.custom_size.unwrap_or_default(),
            anchor: anchor.as_vec(),
            flip: vec2(sprite.flip_x.into(), sprite.flip_y.into()),
            z: transform.translation().z,
            has_custom_size: sprite.custom_size.is_some().into(),
            has_scales: (!batch.scales.is_empty()).into(),
            has_colors: (!batch.colors.is_empty()).into(),
            has_rects: (!batch.rects.is_empty()).into(),
        });
        batches.0.insert(entity, batch);
    }
}

fn copy_members(
    swarm: &HitSwarm,
    swarm_sprite: &SwarmSprite,
    rect_of: impl Fn(usize) -> Vec4,
    batch: &mut Batch,
) {
    let poses = swarm.positions().iter().zip(swarm.rotations());
    batch.poses.clear();
    (batch.poses).extend(poses.map(|(at, turn)| [at.x, at.y, turn.cos, turn.sin]));

    let scales = swarm.scales().unwrap_or_default();
    batch.scales.clear();
    batch.scales.extend(scales.iter().map(|&scale| [scale]));

    let (color, frame) = (swarm_sprite.sprite.color, swarm_sprite.shared_frame());
    let (colors, rects) = (batch.colors.values_mut(), batch.rects.values_mut());
    (swarm_sprite.colors).write_column(swarm, color.into(), LinearRgba::to_f32_array, colors);
    (swarm_sprite.frames).write_column(swarm, frame, |frame| rect_of(frame).into(), rects);
}

/// As the shader takes it.
fn corners(shown: Option<Rect>) -> Vec4 {
    shown.map_or(WHOLE_IMAGE, |Rect { min, max }| {
        vec4(min.x, min.y, max.x, max.y)
    })
}
