//! The search for pairs: which groups meet and how, and how that is spread over threads.

mod filter;
mod grids;
pub(crate) mod plan;
mod scan;
pub(crate) mod search;
pub(crate) mod sink;
