//! Each kernel beside its plain twin, on every instruction set.

use fearless_simd::dispatch;

use super::*;
use crate::{InstructionSet, Set};

/// Small whole numbers, so that many boxes touch or have no area.
fn random_box(rng: &mut fastrand::Rng) -> Aabb {
    let min = [0, 1].map(|_| rng.i8(-6..6) as f32);
    let max = min.map(|low| low + rng.u8(0..6) as f32);
    Aabb { min, max }
}

fn check_box_kernels<S: Simd>(simd: S, rng: &mut fastrand::Rng) {
    let all: Vec<_> = (0..40).map(|_| random_box(rng)).collect();
    let ids: Vec<_> = (0..rng.usize(1..=LANES))
        .map(|_| BoxId::new(Set::Static, rng.usize(..40)))
        .collect();
    let boxes: Vec<_> = ids.iter().map(|id| all[id.position()]).collect();
    let lanes_where = |test: &dyn Fn(&Aabb) -> bool| {
        LaneSet(
            (0..boxes.len())
                .map(|lane| u32::from(test(&boxes[lane])) << lane)
                .sum(),
        )
    };

    let block = Block::gather(simd, &all, &ids);
    assert_eq!(block.ids[..ids.len()], ids);
    let wide = block.boxes.load(simd);
    let other = random_box(rng);
    assert_eq!(
        wide.overlapping(&other),
        lanes_where(&|b| b.overlaps(&other))
    );
    let touches = |b: &Aabb| (0..2).all(|i| b.min[i] <= other.max[i] && other.min[i] <= b.max[i]);
    assert_eq!(wide.touching(&other), lanes_where(&touches));
    assert_eq!(
        LaneSet::of(wide.larger_than(3.0)),
        lanes_where(&|b| b.extent() > 3.0)
    );

    for (lane, b) in boxes.iter().enumerate() {
        assert_eq!(block.boxes.get(lane), *b);
        assert_eq!(wide.centers().min.map(|axis| axis[lane]), b.center());
        let [x, y] = [0, 1].map(|i| other.min[i] - other.min[i].clamp(b.min[i], b.max[i]));
        assert_eq!(wide.distances_squared(other.min)[lane], x * x + y * y);
    }

    let (mut hull, mut fenced) = (Hull::new(simd), Hull::new(simd));
    hull.add(&wide);
    fenced.add_within(&wide, &other);
    assert_eq!(
        Some(hull.finish()),
        boxes.iter().copied().reduce(Aabb::union)
    );
    let inside = boxes
        .iter()
        .map(|b| b.min[0])
        .filter(|&x| x >= other.min[0]);
    assert_eq!(fenced.finish().min[0], inside.fold(f32::INFINITY, f32::min));
}

fn check_number_kernels<S: Simd>(simd: S, rng: &mut fastrand::Rng) {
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

    let (lanes, mut list) = (LaneSet(rng.u32(..1 << LANES)), [0; LANES]);
    let len = list_lanes(simd, lanes, 32, &mut list);
    let expected: Vec<_> = (0..16).filter(|lane| lanes.0 >> lane & 1 == 1).collect();
    assert!(lanes.eq(expected.iter().map(|&lane| lane as usize)));
    assert!(list[..len].iter().map(|number| number - 32).eq(expected));
}

#[test]
fn every_kernel_equals_its_plain_twin() {
    for set in InstructionSet::available() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            dispatch!(set.level(), simd => check_box_kernels(simd, &mut rng));
            dispatch!(set.level(), simd => check_number_kernels(simd, &mut rng));
        }
    }
}
