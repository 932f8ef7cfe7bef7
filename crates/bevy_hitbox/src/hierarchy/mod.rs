//! What an entity takes from its ancestors.

mod poses;

pub(crate) use poses::{Hierarchy, ParentPoses};
