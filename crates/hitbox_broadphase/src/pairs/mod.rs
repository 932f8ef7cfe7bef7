//! The search for pairs: which groups meet and how, and how that is spread over threads.

mod filter;
pub(crate) mod plan;
mod scan;
pub(crate) mod search;
