//! Helps a loop that runs through a long array.

use hitbox_broadphase::prefetch;

const BYTES_AHEAD: usize = 2048;

/// Asks for what lies some way past an `item` of the array. The processor's own prefetching stops at the
/// end of each page.
#[inline(always)]
pub(crate) fn prefetch_ahead<T>(item: &T) {
    prefetch(core::ptr::from_ref(item).wrapping_byte_add(BYTES_AHEAD));
}
