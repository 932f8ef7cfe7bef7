//! The part of its image that a `Sprite` shows.

use bevy::prelude::*;

/// A sprite's `rect` is measured from its atlas `frame`. `None` stands for the whole image.
pub(crate) fn shown_rect(frame: Option<&URect>, rect: Option<Rect>) -> Option<Rect> {
    match (frame.map(URect::as_rect), rect) {
        (Some(frame), Some(rect)) => Some(rect.translate(frame.min)),
        (frame, rect) => frame.or(rect),
    }
}
