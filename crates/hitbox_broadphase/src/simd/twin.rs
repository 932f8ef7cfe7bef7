//! Holds a kernel to its plain twin, on every instruction set.

use crate::aabb::Aabb;

/// Small whole numbers, so that many boxes touch or have no area.
pub(crate) fn random_box(rng: &mut fastrand::Rng) -> Aabb {
    let min = [0, 1].map(|_| rng.i8(-6..6) as f32);
    let max = min.map(|low| low + rng.u8(0..6) as f32);
    Aabb { min, max }
}

/// Defines a test that calls `$check` 500 times with each instruction set, and a seeded generator.
macro_rules! twin_test {
    ($name:ident, $check:ident) => {
        #[test]
        fn $name() {
            for set in $crate::instruction_set::InstructionSet::available() {
                let mut rng = fastrand::Rng::with_seed(1);
                for _ in 0..500 {
                    fearless_simd::dispatch!(set.level(), simd => $check(simd, &mut rng));
                }
            }
        }
    };
}

pub(crate) use twin_test;
