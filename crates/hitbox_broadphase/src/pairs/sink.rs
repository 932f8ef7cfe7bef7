//! Where pairs go.

use core::ops::ControlFlow;

use crate::{id::BoxId, space::view::Space};

/// Takes the pairs that one thread finds, in batches and in no fixed order.
pub trait PairSink: Send {
    /// Takes a batch, all of one `space`. `Break` stops the search of that space on every thread,
    /// though another may be taking one last batch. All other spaces are searched to the end.
    fn accept(&mut self, space: Space<'_>, pairs: &[[BoxId; 2]]) -> ControlFlow<()>;
}

impl<F: FnMut(Space<'_>, &[[BoxId; 2]]) -> ControlFlow<()> + Send> PairSink for F {
    fn accept(&mut self, space: Space<'_>, pairs: &[[BoxId; 2]]) -> ControlFlow<()> {
        self(space, pairs)
    }
}
