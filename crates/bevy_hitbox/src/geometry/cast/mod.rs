//! What a shape meets on a straight path. Rays, shape casts, sweeps and the mover are one [`Cast`],
//! with different options.
//!
//! A cast has two steps. It finds the pair of parts that [stops](Cast::first_stop) the mover first.
//! If that is at a corner, or ties with another, it looks at all that touches there for the
//! [exposed face](Cast::resolve), since most faces of tiles and parts are buried.

pub(crate) mod blocks;
mod faces;
mod first_stop;
mod options;
pub(crate) mod ray;
pub(crate) mod shape;
pub(crate) mod sweep;

pub(crate) use options::{Cast, Place, Stop, Touch};
