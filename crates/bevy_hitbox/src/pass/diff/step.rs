//! What each part of a diff works with.

use hitbox_broadphase::Executor;

use super::presence::Presence;
use crate::space::LinearQuadtree;

#[derive(Clone, Copy)]
pub(crate) struct Step<'a> {
    pub tree: &'a LinearQuadtree,
    pub presence: &'a Presence<'a, 'a>,
    pub executor: &'a dyn Executor,
}
