//! What the workers of one partition share.

use fearless_simd::Level;
use hitbox_broadphase::Partition;

use super::heritage::Ancestors;
use super::sweeps::LastStarts;
use crate::hierarchy::{Hierarchy, Spaces};
use crate::space::proxies::directory::Directory;

#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub partition: Partition,
    pub simd: Level,
    pub hierarchy: &'a Hierarchy<'a, 'a>,
    pub spaces: &'a Spaces<'a, 'a>,
    pub ancestors: &'a Ancestors<'a, 'a>,
    pub directory: &'a Directory,
    pub last_starts: LastStarts<'a>,
}
