//! The cells and Morton codes of sixteen points at once.

use fearless_simd::{f32x16, i32x16, prelude::*, u32x16};

/// Which of the cells `0..=last` holds each coordinate. Outliers get the first or the last.
#[inline(always)]
pub(crate) fn cell_numbers<S: Simd>(
    coordinates: f32x16<S>,
    origin: f32,
    cells_per_unit: f32,
    last: u32,
) -> u32x16<S> {
    let cells = (coordinates - origin) * cells_per_unit;
    let zero = f32x16::splat(cells.simd, 0.0);
    cells
        .simd_gt(0.0)
        .select(cells, zero)
        .min(last as f32)
        .to_int::<i32x16<S>>()
        .bitcast()
}

/// Interleaves the bits of 16-bit columns and rows, the column's first.
#[inline(always)]
pub(crate) fn morton_codes<S: Simd>(columns: u32x16<S>, rows: u32x16<S>) -> u32x16<S> {
    spread_bits(columns) | spread_bits(rows) << 1
}

#[inline(always)]
fn spread_bits<S: Simd>(bits: u32x16<S>) -> u32x16<S> {
    let bits = (bits | bits << 8) & 0x00FF_00FF;
    let bits = (bits | bits << 4) & 0x0F0F_0F0F;
    let bits = (bits | bits << 2) & 0x3333_3333;
    (bits | bits << 1) & 0x5555_5555
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{lanes::LANES, twin::twin_test};

    fn check<S: Simd>(simd: S, rng: &mut fastrand::Rng) {
        let mut coordinates = [0.0; LANES].map(|_| rng.f32() * 300.0 - 100.0);
        coordinates[..3].copy_from_slice(&[f32::NAN, f32::INFINITY, -1e38]);
        let cells = cell_numbers(f32x16::simd_from(simd, coordinates), -5.0, 0.5, 63);
        assert_eq!(
            *cells,
            coordinates.map(|x| (((x + 5.0) * 0.5) as u32).min(63))
        );

        let [columns, rows] = [0, 1].map(|_| [0; LANES].map(|_| rng.u32(..1 << 16)));
        let codes = morton_codes(columns.simd_into(simd), rows.simd_into(simd));
        for lane in 0..LANES {
            let digit = |bit: u32| (columns[lane] >> bit & 1) + 2 * (rows[lane] >> bit & 1);
            assert_eq!(
                codes[lane],
                (0..16).map(|bit| digit(bit) << (2 * bit)).sum()
            );
        }
    }

    twin_test!(cells_and_codes_equal_their_plain_twins, check);
}
