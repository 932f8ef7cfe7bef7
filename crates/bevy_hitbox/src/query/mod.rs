//! Questions about the colliders of the last pass, and about ones that are on no entity.

mod cast;
mod collider;
pub(crate) mod colliders;
mod filter;
mod nearest;
mod overlap;
mod param;
mod results;
pub(crate) mod shape;

pub use cast::CastHit;
pub use filter::SpatialFilter;
pub use nearest::{DistanceTo, Neighbor};
pub use param::SpatialQuery;
pub use results::SpatialResults;
