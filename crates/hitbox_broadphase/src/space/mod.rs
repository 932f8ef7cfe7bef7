//! Spaces: which there are, which slots each has, and the queries of one.

mod partners;
mod queries;
pub(crate) mod split;
pub(crate) mod table;
pub(crate) mod view;
