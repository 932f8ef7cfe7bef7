//! What an entity takes from its ancestors.

mod memo;
mod poses;
mod spaces;

pub(crate) use memo::Memo;
pub(crate) use poses::{Hierarchy, ParentPoses};
pub(crate) use spaces::{KnownSpaces, Spaces};
