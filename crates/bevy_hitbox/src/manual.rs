//! The manual, one topic a page. The [crate's front page](crate) is the tutorial.

#[cfg(doc)]
use crate::prelude::*;

#[doc = include_str!("../docs/recipes.md")]
pub mod recipes {}

#[doc = include_str!("../docs/setup.md")]
pub mod setup {}

#[doc = include_str!("../docs/shapes.md")]
pub mod shapes {}

#[doc = include_str!("../docs/hits.md")]
pub mod hits {}

#[doc = include_str!("../docs/queries.md")]
pub mod queries {}

#[doc = include_str!("../docs/levels.md")]
pub mod levels {}

#[doc = include_str!("../docs/crowds.md")]
pub mod crowds {}

#[doc = include_str!("../docs/swarms.md")]
pub mod swarms {}

#[doc = include_str!("../docs/picking.md")]
pub mod picking {}

#[doc = include_str!("../docs/limits.md")]
pub mod limits {}

#[doc = include_str!("../docs/tuning.md")]
pub mod tuning {}

#[doc = include_str!("../docs/quadtree.md")]
pub mod quadtree {}

#[doc = include_str!("../docs/performance.md")]
pub mod performance {}

#[doc = include_str!("../docs/rollback.md")]
pub mod rollback {}

#[doc = include_str!("../docs/migrating.md")]
pub mod migrating {}
