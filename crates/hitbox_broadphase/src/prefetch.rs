//! Asks for memory before it is needed.

/// Starts to bring the line at `address` into the cache, on processors where that was measured to
/// pay. Any address will do, even one past the end of a slice.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code, reason = "safe Rust can only load, which waits")]
    // SAFETY: Every x86-64 processor has the instruction. It is a hint, which never faults.
    unsafe {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
