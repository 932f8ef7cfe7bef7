//! The search for the nearest shapes. Read `query` first, and then `search`.

pub(crate) mod anchors;
pub(crate) mod best;
pub(crate) mod query;
mod search;
mod selection;
mod start;
