//! The form in which contenders' answers are compared.

/// Two indices of boxes or actors.
pub type Pair = [u32; 2];

/// Sorts as `sort_unstable` would, but faster.
pub fn sort(pairs: &mut [Pair]) {
    pairs.sort_unstable_by_key(|&[a, b]| u64::from(a) << 32 | u64::from(b));
}

/// What only one of two sorted lists has, each with a word for the fault of `found`.
pub fn differences<'a, T: Ord + Copy>(
    expected: &'a [T],
    found: &'a [T],
) -> impl Iterator<Item = (T, &'static str)> {
    let sides = [(expected, found, "misses"), (found, expected, "also finds")];
    let sides = (expected != found).then_some(sides).into_iter().flatten();
    sides.flat_map(|(items, others, fault)| {
        let alone = items
            .iter()
            .filter(|item| others.binary_search(item).is_err());
        alone.map(move |&item| (item, fault))
    })
}
