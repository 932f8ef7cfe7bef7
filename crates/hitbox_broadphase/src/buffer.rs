//! The growth policy of the vectors that are refilled each pass.

/// A vector that is reused from pass to pass: it does not allocate while its length is steady,
/// wastes little, and gives memory back after a spike.
pub trait Buffer<T> {
    /// Makes the capacity suit `len` elements, keeping as many of the present ones.
    fn fit(&mut self, len: usize);

    /// Sets the length, for a caller who will overwrite every element. Only new elements are
    /// set to `filler`.
    fn refit(&mut self, len: usize, filler: T)
    where
        T: Clone;

    /// Empties the vector, for a caller who will push about as many elements as it held.
    fn reuse(&mut self);
}

/// Too little memory to be worth giving back.
const NEGLIGIBLE_BYTES: usize = 32 << 10;

/// More than a count of about `len` things varies by from pass to pass.
fn margin(len: usize) -> usize {
    len / 64 + 6 * len.isqrt()
}

/// The capacity that a vector of `len` things is given.
fn roomy(len: usize) -> usize {
    len + 2 * margin(len)
}

impl<T> Buffer<T> for Vec<T> {
    fn fit(&mut self, len: usize) {
        self.truncate(len);
        if self.capacity() < len {
            self.reserve_exact(roomy(len) - self.len());
        } else if self.capacity() / 4 > roomy(len)
            && self.capacity() * size_of::<T>() > NEGLIGIBLE_BYTES
        {
            self.shrink_to(roomy(len));
        }
    }

    fn refit(&mut self, len: usize, filler: T)
    where
        T: Clone,
    {
        self.fit(len);
        self.resize(len, filler);
    }

    fn reuse(&mut self) {
        let len = self.len();
        self.clear();
        // Pushing grows a vector only once it is full, which may be any pass from now on.
        if self.capacity() < len + margin(len) {
            self.reserve_exact(roomy(len));
        }
        self.fit(len);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_steady_length_keeps_its_memory_and_a_spike_is_given_back() {
        let mut buffer = Vec::new();
        buffer.refit(100_000, 0_u32);
        let capacity = buffer.capacity();
        for len in [90_000, 105_000, 50_000] {
            buffer.refit(len, 0);
            assert_eq!((buffer.len(), buffer.capacity()), (len, capacity));
        }
        buffer.refit(100, 0);
        assert!(buffer.capacity() < 250);
    }
}
