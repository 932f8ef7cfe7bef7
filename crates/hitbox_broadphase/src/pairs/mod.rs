//! The search for pairs: which groups meet and how, and the way from a comparison to a sink.

pub(crate) mod matches;
pub(crate) mod search;
pub(crate) mod stream;
