//! Convex shapes. Any question about two is one about the origin and their Minkowski
//! [`Difference`], so one method serves all pairs. Closed forms take over for the common ones.

mod axis_aligned;
mod difference;
mod gjk;
mod overlap;
mod shape;
mod sides;

pub(crate) use axis_aligned::AxisAligned;
pub(crate) use difference::{Difference, RESOLUTION};
pub(crate) use overlap::convex_overlap;
pub(crate) use shape::{Convex, Core, Margin, Separation, unit};
pub(crate) use sides::Sides;
