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
    // Full blocks of boxes that lie side by side, or nearly so, take a path of their own.
    let (len, first, strays) = (
        rng.usize(1..2 * LANES).min(LANES),
        rng.usize(..=24),
        rng.usize(..3).pow(4),
    );
    let mut ids: Vec<_> = (first..first + len)
        .map(|position| BoxId::new(Set::Static, position))
        .collect();
    for _ in 0..strays {
        ids[rng.usize(..len)] = BoxId::new(Set::Static, rng.usize(..40));
    }
    let boxes: Vec<_> = ids.iter().map(|id| all[id.slot()]).collect();
    let lanes_where = |test: &dyn Fn(&Aabb) -> bool| {
        LaneSet(
            (0..boxes.len())
                .map(|lane| u32::from(test(&boxes[lane])) << lane)
                .sum(),
        )
    };

    let block = Block::gather(simd, &all, &ids);
    assert_eq!(block.ids[..ids.len()], ids);
    let mut unpacked = [Aabb::default(); LANES];
    block.boxes.unpack(simd, &mut unpacked);
    assert_eq!(unpacked[..len], boxes);
    let wide = block.boxes.load(simd);
    let other = random_box(rng);
    assert_eq!(
        wide.overlapping(&other),
        lanes_where(&|b| b.overlaps(&other))
    );
    let touches = |b: &Aabb| (0..2).all(|i| b.min[i] <= other.max[i] && other.min[i] <= b.max[i]);
    assert_eq!(wide.touching(&other), lanes_where(&touches));
    assert_eq!(
        LaneSet::of(wide.extents().simd_gt(3.0)),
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

    let lanes = LaneSet(rng.u32(..1 << LANES));
    let expected: Vec<_> = (0..16).filter(|lane| lanes.0 >> lane & 1 == 1).collect();
    assert!(lanes.eq(expected.iter().map(|&lane| lane as usize)));
}

fn check_coarse_kernels<S: Simd>(simd: S, rng: &mut fastrand::Rng) {
    const ODD: [f32; 6] = [0.0, 1e-42, 3e38, -3e38, f32::INFINITY, f32::NAN];
    let mut boxes = [0; COARSE_LANES].map(|_| random_box(rng));
    (boxes[0].min[0], boxes[1].max[1]) = (-3e38, f32::INFINITY);
    let (mut region, is_sound) = (
        Aabb {
            min: [-6.0; 2],
            max: [11.0; 2],
        },
        rng.bool(),
    );
    if !is_sound {
        (region.min[0], region.max[0]) = (ODD[rng.usize(..6)], ODD[rng.usize(..6)]);
    }
    let rounded = Ruler::across(region).round(simd, &boxes);
    let wide = rounded.load(simd);

    let own = rng.usize(..COARSE_LANES);
    let touching = wide.touching(rounded.get(own));
    for (lane, other) in boxes.iter().enumerate() {
        let own = &boxes[own];
        let touches = (0..2).all(|i| own.min[i] <= other.max[i] && other.min[i] <= own.max[i]);
        let is_found = touching >> lane & 1 == 1;
        assert!(is_found == touches || is_found && !is_sound, "{region:?}");
        assert_eq!(overlap(own, other), own.overlaps(other));
    }

    let lanes = rng.u64(..) & rng.u64(..) | 1 << own;
    let chosen = (0..COARSE_LANES).filter(|lane| lanes >> lane & 1 == 1);
    let chosen: Vec<_> = chosen.map(|lane| rounded.get(lane)).collect();
    let hull = wide.hull(lanes);
    for axis in 0..2 {
        assert_eq!(
            chosen.iter().map(|b| b.min[axis]).min(),
            Some(hull.min[axis])
        );
        assert_eq!(
            chosen.iter().map(|b| b.max[axis]).max(),
            Some(hull.max[axis])
        );
    }
}

#[test]
fn every_kernel_equals_its_plain_twin() {
    for set in InstructionSet::available() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            dispatch!(set.level(), simd => check_box_kernels(simd, &mut rng));
            dispatch!(set.level(), simd => check_number_kernels(simd, &mut rng));
            dispatch!(set.level(), simd => check_coarse_kernels(simd, &mut rng));
        }
    }
}
