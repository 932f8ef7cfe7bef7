mod cases;
mod large;
mod random;

use bevy::math::Vec2;

use super::boundary;
use crate::shape::error::ShapeError::{self, *};

fn ring(points: &[(i32, i32)]) -> Vec<Vec2> {
    let point = |&(x, y)| Vec2::new(x as f32, y as f32);
    points.iter().map(point).collect()
}

fn rectangle(left: i32, bottom: i32, right: i32, top: i32) -> Vec<Vec2> {
    ring(&[(left, bottom), (right, bottom), (right, top), (left, top)])
}

fn area(edges: &[[Vec2; 2]]) -> f64 {
    let twice = |[a, b]: &[Vec2; 2]| a.as_dvec2().perp_dot(b.as_dvec2());
    edges.iter().map(twice).sum::<f64>() / 2.0
}

/// The number of edges, and the area on their left.
fn measure(rings: &[Vec<Vec2>]) -> Result<(usize, f64), ShapeError> {
    boundary(rings).map(|edges| (edges.len(), area(&edges)))
}
