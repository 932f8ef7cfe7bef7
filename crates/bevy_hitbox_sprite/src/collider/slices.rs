//! Which pixels of its image a sprite shows where, by the rules of Bevy's renderer.

use bevy::prelude::*;
use bevy::sprite::{Anchor, SpriteScalingMode, TextureSlice};

use crate::shown_rect::shown_rect;

/// Each slice's `offset` is its center in the entity's space. Its pixels are still to be flipped.
pub(super) fn slices(
    sprite: &Sprite,
    anchor: Anchor,
    frame: Option<&URect>,
    image_size: UVec2,
) -> Vec<TextureSlice> {
    let whole_image = Rect::from_corners(Vec2::ZERO, image_size.as_vec2());
    let texture_rect = shown_rect(frame, sprite.rect).unwrap_or(whole_image);
    let draw_size = sprite.custom_size.unwrap_or(texture_rect.size());
    let offset = -anchor.as_vec() * draw_size;
    let whole = TextureSlice {
        texture_rect,
        draw_size,
        offset,
    };
    let mut slices = match &sprite.image_mode {
        SpriteImageMode::Auto => return vec![whole],
        &SpriteImageMode::Scale(mode) => return vec![scaled(whole, mode, sprite, anchor)],
        SpriteImageMode::Sliced(slicer) => slicer.compute_slices(texture_rect, sprite.custom_size),
        &SpriteImageMode::Tiled {
            tile_x,
            tile_y,
            stretch_value,
        } => {
            let offset = Vec2::ZERO;
            TextureSlice { offset, ..whole }.tiled(stretch_value, (tile_x, tile_y))
        }
    };
    for slice in &mut slices {
        slice.offset = slice.offset * flip(sprite) + offset;
    }
    slices
}

/// -1 along each axis that is flipped, or else 1.
pub(super) fn flip(sprite: &Sprite) -> Vec2 {
    Vec2::select(
        BVec2::new(sprite.flip_x, sprite.flip_y),
        Vec2::NEG_ONE,
        Vec2::ONE,
    )
}

/// Keeps the proportions, by cropping the pixels or by shrinking the picture.
fn scaled(
    mut slice: TextureSlice,
    mode: SpriteScalingMode,
    sprite: &Sprite,
    anchor: Anchor,
) -> TextureSlice {
    use SpriteScalingMode::{FillCenter, FillEnd, FillStart, FitCenter, FitEnd, FitStart};

    let (pixels, size) = (slice.texture_rect, slice.draw_size);
    let side = match mode {
        FillStart | FitStart => -1.0,
        FillCenter | FitCenter => 0.0,
        FillEnd | FitEnd => 1.0,
    };
    if matches!(mode, FillStart | FillCenter | FillEnd) {
        let shown = size / (size / pixels.size()).max_element();
        let center = pixels.center() + side * flip(sprite) * (pixels.size() - shown) / 2.0;
        slice.texture_rect = Rect::from_corners(center - shown / 2.0, center + shown / 2.0);
    } else {
        let fitted = pixels.size() * (size / pixels.size()).min_element();
        let shift = side * vec2(-1.0, 1.0) * (size - fitted);
        slice.offset = fitted / 2.0 - (fitted + shift) * (anchor.as_vec() + 0.5);
        slice.draw_size = fitted;
    }
    slice
}
