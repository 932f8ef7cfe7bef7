//! What the tests of contact share.

pub mod cases;
pub mod drawing;
pub mod ledges;
pub mod tally;
pub mod trial;
