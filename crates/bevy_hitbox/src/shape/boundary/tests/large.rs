//! Rings of 100,000 points on which a quadratic method would not finish.

use super::*;

const POINTS: i32 = 100_000;

fn count(rings: &[Vec<Vec2>]) -> Result<i32, ShapeError> {
    boundary(rings).map(|edges| edges.len() as i32)
}

#[test]
fn a_star_with_long_spikes() {
    let corner = |index: i32| {
        let turn = Vec2::from_angle(index as f32 / POINTS as f32 * std::f32::consts::TAU);
        turn * if index % 2 == 0 { 100.0 } else { 1000.0 }
    };
    assert_eq!(count(&[(0..POINTS).map(corner).collect()]), Ok(POINTS));
}

#[test]
fn a_turned_comb() {
    let tooth = |x| [(x, 0), (x, 50_000), (x + 1, 50_000), (x + 1, 0)];
    let teeth = (0..POINTS / 2).step_by(2).flat_map(tooth);
    let comb = teeth.chain([(POINTS, -1), (-1, -1)]);
    let turned: Vec<_> = comb.map(|(x, y)| (x - y, x + y)).collect();
    assert_eq!(count(&[ring(&turned)]), Ok(POINTS + 2));
}

#[test]
fn a_spiral() {
    let corner = |index: i32, width: i32| {
        let (x, y) = [(1, 0), (0, 1), (-1, 0), (0, -1)][index as usize % 4];
        (x * (index + width), y * (index + width))
    };
    let out = (0..POINTS / 2).map(|index| corner(index, 4));
    let back = (0..POINTS / 2).rev().map(|index| corner(index, 6));
    assert_eq!(
        count(&[ring(&out.chain(back).collect::<Vec<_>>())]),
        Ok(POINTS)
    );
}

#[test]
fn many_holes_along_one_edge() {
    let holes = POINTS / 4;
    let notches = (0..holes).map(|index| rectangle(2 * index + 1, 0, 2 * index + 2, 1));
    let mut rings = vec![rectangle(0, 0, POINTS, 2)];
    rings.extend(notches);
    assert_eq!(
        measure(&rings),
        Ok((POINTS as usize + 4, (2 * POINTS - holes).into()))
    );
}

#[test]
fn an_edge_retraced_many_times() {
    let strokes = (0..POINTS / 2).flat_map(|x| [(x, 0), (x + POINTS, 0)]);
    let points: Vec<_> = strokes.chain([(0, 2)]).collect();
    assert_eq!(count(&[ring(&points)]), Ok(3));
}
