//! Any shape as a union of convex [parts](part::Part), and the questions about two that stand still.

pub(crate) mod contact;
mod decompose;
pub(crate) mod depenetration;
mod distance;
mod grid_walk;
pub(crate) mod overlap;
pub(crate) mod pair;
pub(crate) mod part;
pub(crate) mod planes;
pub(crate) mod seams;
pub(crate) mod skin;
pub(crate) mod swept_aabb;
