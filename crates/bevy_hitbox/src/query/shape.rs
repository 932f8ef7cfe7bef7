//! A collider that is passed to a query. It is prepared as a pass would prepare it.

use bevy::math::Rect;

use crate::geometry::world_shape::WorldShape;
use crate::pose::Pose;
use crate::scratch::pool;
use crate::shape::collider::Collider;
use crate::shape::composite::Shared;
use crate::shape::outline::{Outline, PreparedOutline};

// The last ones that this thread used, since most games ask about the same shape again.
pool!(RECENT: PreparedOutline);

pub(crate) struct QueryShape<'a> {
    collider: &'a Collider,
    /// One, if it is an outline with many points.
    prepared: Vec<PreparedOutline>,
}

impl<'a> QueryShape<'a> {
    #[inline(always)]
    pub fn new(collider: &'a Collider) -> Self {
        let outline = collider.shape().outline().filter(Outline::has_many_points);
        Self {
            collider,
            prepared: outline.map_or_else(Vec::new, prepare),
        }
    }

    /// For a question that reads each point once anyway.
    #[inline(always)]
    pub fn unprepared(collider: &'a Collider) -> Self {
        let prepared = Vec::new();
        Self { collider, prepared }
    }

    /// The shape in world space, if it is valid there.
    #[inline(always)]
    pub fn at(&self, pose: Pose) -> Option<WorldShape<'_>> {
        Some(self.with_bounds_at(pose)?.0)
    }

    #[inline(always)]
    pub fn with_bounds_at(&self, pose: Pose) -> Option<(WorldShape<'_>, Rect)> {
        let (shape, offset) = (self.collider.shape(), self.collider.offset());
        WorldShape::new(shape, offset, &pose.0, |shared| {
            match self.prepared.first() {
                Some(it) => it.error().map_or(Ok(Shared::Outline(it.outline())), Err),
                None => shared.validated(),
            }
        })
        .ok()
    }
}

#[cfg(test)]
impl Collider {
    /// The shape in world space, if it is valid there.
    pub(crate) fn world_shape(&self, pose: Pose) -> Option<WorldShape<'_>> {
        let posed = WorldShape::new(self.shape(), self.offset(), &pose.0, Shared::validated);
        Some(posed.ok()?.0)
    }
}

#[inline(never)]
fn prepare(outline: Outline) -> Vec<PreparedOutline> {
    let mut prepared = RECENT.with_borrow_mut(Vec::pop).unwrap_or_default();
    prepared.resize_with(1, Default::default);
    if !prepared[0].is_of(&outline) {
        prepared[0].rebuild(outline);
    }
    prepared
}

impl Drop for QueryShape<'_> {
    #[inline]
    fn drop(&mut self) {
        if !self.prepared.is_empty() {
            // A thread that is exiting may have dropped its pool already.
            let _ = RECENT.try_with(|it| it.borrow_mut().push(core::mem::take(&mut self.prepared)));
        }
    }
}
