//! The search for pairs: which groups meet and how, and the way from a comparison to a sink.

mod filter;
pub(crate) mod matches;
pub(crate) mod plan;
pub(crate) mod probe;
mod scan;
pub(crate) mod search;
pub(crate) mod stream;
