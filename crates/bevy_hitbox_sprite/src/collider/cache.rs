//! The outlines that have been traced, at the sizes at which they are shown.

use core::error::Error;

use bevy::platform::collections::HashMap;
use bevy::{asset::RenderAssetUsages, prelude::*};
use bevy_hitbox::{Collider, ColliderShape, ShapeError};

use super::ColliderFromSprite;

/// So many sizes and flips of one frame are kept. A size that is animated would fill any memory.
const MAX_SIZES: usize = 16;

#[derive(Resource, Default)]
pub(super) struct Outlines(HashMap<AssetId<Image>, Traced>);

#[derive(Default)]
struct Traced {
    /// By their pixels, and the bits of the alpha threshold and the tolerance.
    frames: HashMap<(URect, [u32; 2]), Frame>,
    has_warned: bool,
}

struct Frame {
    outline: Collider,
    /// Copies of it, by their scale. The oldest is first.
    scaled: Vec<(Vec2, Collider)>,
}

impl Outlines {
    pub fn forget(&mut self, image: AssetId<Image>) {
        self.0.remove(&image);
    }

    /// The outline of a `rect` of an image, centered and stretched to `size`, which mirrors it if negative.
    pub fn get(
        &mut self,
        (handle, image): (&Handle<Image>, &Image),
        rect: Rect,
        size: Vec2,
        settings: ColliderFromSprite,
    ) -> Collider {
        let Traced { frames, has_warned } = self.0.entry(handle.id()).or_default();
        let or_warn = |cause: Box<dyn Error>| {
            if !core::mem::replace(has_warned, true) {
                let name = handle
                    .path()
                    .map_or(handle.id().to_string(), ToString::to_string);
                warn!("A sprite of the image {name} gets no collider: {cause}");
            }
            Collider::empty()
        };
        let pixels = URect {
            min: rect.min.round().as_uvec2(),
            max: rect.max.max(rect.min).round().as_uvec2(),
        };
        let key = (
            pixels,
            [settings.alpha_threshold, settings.tolerance].map(f32::to_bits),
        );
        let frame = frames.entry(key).or_insert_with(|| Frame {
            outline: trace(image, pixels, settings).unwrap_or_else(or_warn),
            scaled: Vec::new(),
        });
        frame.scaled_by(size / pixels.size().as_vec2())
    }
}

impl Frame {
    fn scaled_by(&mut self, scale: Vec2) -> Collider {
        if scale == Vec2::ONE {
            return self.outline.clone();
        } else if let Some((_, known)) = self.scaled.iter().find(|it| it.0 == scale) {
            return known.clone();
        } else if self.scaled.len() == MAX_SIZES {
            self.scaled.remove(0);
        }
        // It fails if the size is zero or not finite, and then nothing is drawn either.
        let copy = scaled(self.outline.shape(), scale).unwrap_or_else(|_| Collider::empty());
        self.scaled.push((scale, copy.clone()));
        copy
    }
}

fn trace(
    image: &Image,
    pixels: URect,
    settings: ColliderFromSprite,
) -> Result<Collider, Box<dyn Error>> {
    // Its pixels go once the renderer has seen them, and frames that were traced by then would flicker.
    if !image.asset_usage.contains(RenderAssetUsages::MAIN_WORLD) {
        return Err("it was loaded without `RenderAssetUsages::MAIN_WORLD`".into());
    }
    image.get_color_at(0, 0)?;
    let is_solid = |pixel: UVec2| {
        let UVec2 { x, y } = pixels.min + pixel;
        image
            .get_color_at(x, y)
            .is_ok_and(|color| color.alpha() >= settings.alpha_threshold)
    };
    Ok(Collider::from_mask(
        pixels.size(),
        is_solid,
        settings.tolerance,
    )?)
}

/// A mask is a polygon, or a compound of polygons that all stand at the origin.
fn scaled(shape: &ColliderShape, scale: Vec2) -> Result<Collider, ShapeError> {
    let ring = |ring: &[Vec2]| Vec::from_iter(ring.iter().map(|&corner| corner * scale));
    match shape {
        ColliderShape::Polygon(island) => {
            Collider::polygon_with_holes(ring(island.outline()), island.holes().map(ring))
        }
        ColliderShape::Compound(islands) => {
            let parts = islands
                .parts()
                .map(|(pose, island)| Ok((pose, scaled(island, scale)?)));
            parts.collect::<Result<Vec<_>, _>>().map(Collider::compound)
        }
        _ => Ok(Collider::empty()),
    }
}
