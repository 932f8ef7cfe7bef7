//! Shapes as unions of convex parts.

pub(crate) mod contact;
pub(crate) mod decompose;
pub(crate) mod depenetration;
pub(crate) mod distance;
pub(crate) mod grid_walk;
pub(crate) mod overlap;
pub(crate) mod part_hit;
pub(crate) mod parts;
pub(crate) mod swept_aabb;
