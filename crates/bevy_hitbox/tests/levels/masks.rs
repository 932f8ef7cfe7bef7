//! Colliders from the pixels of an image.

use super::*;

fn drawn(rows: &[&str], tolerance: f32) -> Collider {
    let size = uvec2(rows[0].len() as u32, rows.len() as u32);
    let solid = |at: UVec2| rows[at.y as usize].as_bytes()[at.x as usize] == b'#';
    Collider::from_mask(size, solid, tolerance).unwrap()
}

fn covers(collider: &Collider, point: Vec2) -> bool {
    collider.overlaps(Vec2::ZERO, &Collider::point(), point)
}

fn center(pixel: IVec2, size: UVec2) -> Vec2 {
    (pixel.as_vec2() + 0.5 - size.as_vec2() / 2.0) * vec2(1.0, -1.0)
}

/// The corners of each ring of each island.
fn corners(shape: &ColliderShape) -> Vec<Vec<usize>> {
    match shape {
        ColliderShape::Polygon(polygon) => {
            let rings = [polygon.outline()].into_iter().chain(polygon.holes());
            vec![rings.map(<[_]>::len).collect()]
        }
        ColliderShape::Compound(parts) => parts.parts().flat_map(|it| corners(it.1)).collect(),
        other => panic!("{other:?}"),
    }
}

/// Noise in blocks, with some single pixels turned.
fn blotches(rng: &mut Rng) -> (UVec2, impl Fn(IVec2) -> bool + use<>) {
    let (size, block) = (uvec2(rng.u32(1..28), rng.u32(1..28)), rng.i32(1..7));
    let (share, speckle) = (rng.f32(), [0.0, 0.03][rng.usize(..2)]);
    let mut noise = |share| Vec::from_iter((0..28 * 28).map(|_| rng.f32() < share));
    let (blocks, specks) = (noise(share), noise(speckle));
    let index = |at: IVec2| (at.y * 28 + at.x) as usize;
    let solid = move |at: IVec2| {
        let is_inside = at.min_element() >= 0 && at.cmplt(size.as_ivec2()).all();
        is_inside && blocks[index(at / block)] != specks[index(at)]
    };
    (size, solid)
}

fn pixels_in_and_around(size: UVec2) -> impl Iterator<Item = IVec2> {
    (-1..=size.y as i32).flat_map(move |y| (-1..=size.x as i32).map(move |x| ivec2(x, y)))
}

#[test]
fn a_mask_has_islands_and_holes_and_islands_in_those() {
    let rows = ["#####..", "#...#.#", "#.#.#..", "#...#..", "#####.."];
    for tolerance in [0.0, 0.9] {
        let expected = [vec![4, 4], vec![4], vec![4]];
        assert_eq!(corners(drawn(&rows, tolerance).shape()), expected);
    }
    let mask = drawn(&rows, 0.0);
    assert!(covers(&mask, vec2(3.0, 1.0)) && !covers(&mask, vec2(3.0, -1.0)));
}

#[test]
fn a_mask_with_no_solid_pixel_is_empty() {
    for size in [uvec2(9, 4), uvec2(0, 7), UVec2::ZERO] {
        let mask = Collider::from_mask(size, |_| false, 1.0);
        assert_eq!(mask, Ok(Collider::empty()));
    }
}

#[test]
fn pixels_that_touch_at_a_corner_stop_a_ray_between_them() {
    let mask = drawn(&["#.", ".#"], 0.0);
    assert!(!covers(&mask, Vec2::ZERO));
    let hit = mask.cast_ray(Vec2::ZERO, Vec2::splat(-2.0), Vec2::ONE, 9.0);
    assert!(hit.unwrap().point.abs_diff_eq(Vec2::ZERO, 1e-5));
}

#[test]
fn an_exact_mask_covers_its_pixels_and_the_seams_between_them() {
    for seed in 0..150 {
        let (size, solid) = blotches(&mut Rng::with_seed(seed));
        let mask = Collider::from_mask(size, |at| solid(at.as_ivec2()), 0.0).unwrap();
        for pixel in pixels_in_and_around(size) {
            let (point, seam) = (center(pixel, size), solid(pixel) && solid(pixel + IVec2::X));
            assert_eq!(covers(&mask, point), solid(pixel), "{seed} {pixel}");
            assert_eq!(covers(&mask, point + Vec2::X / 2.0), seam, "{seed} {pixel}");
        }
    }
}

#[test]
fn a_simplified_mask_strays_by_at_most_the_tolerance() {
    for seed in 0..150 {
        let (size, solid) = blotches(&mut Rng::with_seed(seed));
        let tolerance = [0.5, 0.75, 1.0, 2.0, 3.5][seed as usize % 5];
        let mask = |tolerance| Collider::from_mask(size, |at| solid(at.as_ivec2()), tolerance);
        let (rough, exact) = (mask(tolerance).unwrap(), mask(0.0).unwrap());
        let rest = Collider::from_mask(size + 4, |at| !solid(at.as_ivec2() - 2), 0.0).unwrap();
        for pixel in pixels_in_and_around(size) {
            let point = center(pixel, size);
            let gap = |to: &Collider| to.closest_point(Vec2::ZERO, point).unwrap().distance(point);
            let (beyond, within) = match (solid(pixel), covers(&rough, point)) {
                (true, false) => (gap(&rest), gap(&rough) - 0.5),
                (false, true) => (gap(&exact), 0.0),
                _ => continue,
            };
            assert!(beyond.max(within) <= tolerance + 1e-4, "{seed} {pixel}");
        }
        let rings = |it: &Collider| Vec::from_iter(corners(it.shape()).iter().map(Vec::len));
        assert_eq!(rings(&rough), rings(&exact), "{seed}");
    }
}

#[test]
fn a_tolerance_turns_stairs_into_slopes() {
    let disc = |at: UVec2| (at.as_vec2() - 63.5).length() < 60.0;
    let count = |tolerance| {
        let mask = Collider::from_mask(UVec2::splat(128), disc, tolerance).unwrap();
        corners(mask.shape())[0][0]
    };
    let counts = [0.0, 1.0, f32::INFINITY].map(count);
    assert!(counts[0] > 250 && counts[1] < 50, "{counts:?}");
    assert_eq!(counts[2], 4);
}

#[test]
fn a_mask_past_the_limits_is_refused_with_the_cause() {
    let refusal = |size, tolerance| {
        Collider::from_mask(size, |_| panic!("no pixel is read"), tolerance).unwrap_err()
    };
    for tolerance in [-1.0, f32::NAN] {
        assert_eq!(refusal(UVec2::ONE, tolerance), ShapeError::InvalidTolerance);
    }
    for size in [UVec2::MAX, uvec2(8193, 8192), uvec2(0, u32::MAX)] {
        assert_eq!(refusal(size, 0.0), ShapeError::TooManyPixels);
    }
    let dots = Collider::from_mask(uvec2(1026, 1024), |at| at % 2 == UVec2::ZERO, 0.0);
    assert_eq!(dots, Err(ShapeError::TooManyIslands));
}
