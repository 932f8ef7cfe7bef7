//! What several contenders need to know of boxes and of the field.

use bevy::prelude::Rect;
use hitbox_broadphase::Aabb;
use hitbox_scenes::Actor;

/// Where the actors roam, which leaves out an outlier that stands still.
pub fn field(actors: &[Actor]) -> Rect {
    let areas = actors.iter().map(|actor| actor.motion.area);
    (areas.filter(|area| !area.is_empty())).fold(Rect::default(), |field, area| field.union(area))
}

/// The quadtree level at which the field's cells are about `width` wide.
pub fn level_for(width: f32, field: Rect) -> usize {
    (field.size().max_element() / width).log2().round() as usize
}

/// Whether the boxes share more than a border. It has no branches, as those would be mispredicted.
#[inline]
pub fn overlap(a: &Aabb, b: &Aabb) -> bool {
    (a.min[0] < b.max[0]) & (b.min[0] < a.max[0]) & (a.min[1] < b.max[1]) & (b.min[1] < a.max[1])
}
