//! The exact collider of each of Tiled's shapes, however it is turned, stretched or projected.

use bevy::math::{Affine2, DVec2};
use bevy::prelude::*;
use bevy_ecs_tiled::prelude::tile_size;
use bevy_ecs_tiled::prelude::tiled::{ObjectShape, Tile, TileId};
use bevy_hitbox::{Collider, ShapeError};

use crate::grid::{Grid, isometric};
use crate::tileset_grids::TilesetGrid;

/// The shapes that make up one collider.
#[derive(Clone, Default)]
pub(crate) struct Parts(Vec<(Isometry2d, Collider)>);

impl Parts {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn into_collider(mut self) -> Option<Collider> {
        match self.0[..] {
            [] => None,
            [(pose, _)] if pose.rotation == Rot2::IDENTITY => {
                Some(self.0.remove(0).1.with_offset(pose.translation))
            }
            _ => Some(Collider::compound(self.0)),
        }
    }

    /// Adds the shapes from Tiled's collision editor. `to` starts from the pixels of the tile's image.
    pub fn add_tile(&mut self, (id, tile): (TileId, &Tile), to: Affine2, grid: Grid) {
        let (origin, projection) = match grid.tileset_grids.of(tile.tileset()) {
            TilesetGrid::Orthogonal => (Vec2::ZERO, Affine2::IDENTITY),
            // The origin is the top of a cell that lies at the lower left of the image.
            TilesetGrid::Isometric { cell } => {
                let top = vec2(cell.x / 2.0, tile_size(tile).y - cell.y);
                (top, isometric(cell))
            }
            TilesetGrid::Unknown => return,
        };
        for object in tile.collision.iter().flat_map(|it| it.object_data()) {
            let position = origin + projection.transform_point2(vec2(object.x, object.y));
            let to = to * placement(position, object.rotation) * projection;
            if let Err(error) = self.add(&object.shape, to) {
                let tileset = &tile.tileset().name;
                warn!(
                    "A shape of tile {id} in the tileset {tileset:?} is left out, so the whole tile is solid \
                     unless it has another: {error}"
                );
            }
        }
    }

    /// `to` starts from the shape's own space, where y points down.
    pub fn add(&mut self, shape: &ObjectShape, to: Affine2) -> Result<(), ShapeError> {
        let mapped = |points: &[(f32, f32)]| {
            Vec::from_iter(
                points
                    .iter()
                    .map(|&point| to.transform_point2(point.into())),
            )
        };
        let in_box = |width: f32, height: f32| {
            let half = vec2(width, height) / 2.0;
            (half.abs(), to * Affine2::from_translation(half))
        };
        match *shape {
            ObjectShape::Rect { width, height } => {
                let (half, to) = in_box(width, height);
                self.add_box(to * Affine2::from_scale(half));
            }
            ObjectShape::Ellipse { width, height } => {
                let (half, to) = in_box(width, height);
                self.add_ellipse(to * Affine2::from_scale(half));
            }
            ObjectShape::Capsule { width, height } => {
                let (half, to) = in_box(width, height);
                self.add_capsule(half, to);
            }
            ObjectShape::Polygon { ref points } => {
                let corners = mapped(points);
                let convex = Collider::convex_polygon(corners.clone());
                self.push(convex.or_else(|_| Collider::polygon(corners))?);
            }
            ObjectShape::Polyline { ref points } => {
                self.push(Collider::polyline(0.0, mapped(points)))
            }
            ObjectShape::Point(..) => self.0.push((to.translation.into(), Collider::point())),
            ObjectShape::Text { .. } => {}
        }
        Ok(())
    }

    fn push(&mut self, part: Collider) {
        self.0.push((Isometry2d::IDENTITY, part));
    }

    /// Adds the square from -1 to 1.
    pub fn add_box(&mut self, to: Affine2) {
        let (x, y) = (to.x_axis, to.y_axis);
        let half = x.abs() + y.abs();
        if x * y == Vec2::ZERO && x.x * x.y == 0.0 && y.x * y.y == 0.0 {
            let rectangle = Collider::rectangle(2.0 * half.x, 2.0 * half.y);
            return self.0.push((to.translation.into(), rectangle));
        }
        let corners = [x + y, y - x, -x - y, x - y].map(|corner| to.translation + corner);
        let flat = |_| Collider::segment(corners[0], corners[2]);
        self.push(Collider::convex_polygon(corners).unwrap_or_else(flat));
    }

    /// Adds the disc of radius 1. Its axes are the eigenvectors of the matrix times its transpose.
    fn add_ellipse(&mut self, to: Affine2) {
        let (x, y) = (to.x_axis.as_dvec2(), to.y_axis.as_dvec2());
        let (diagonal, mixed) = (x * x + y * y, x.x * x.y + y.x * y.y);
        let (mean, skew) = (
            diagonal.element_sum() / 2.0,
            (diagonal.x - diagonal.y) / 2.0,
        );
        let (axis, squares) = if mixed == 0.0 {
            (DVec2::X, diagonal)
        } else {
            let spread = DVec2::new(skew, mixed).length().copysign(skew);
            (
                DVec2::new(skew + spread, mixed),
                mean + DVec2::new(spread, -spread),
            )
        };
        let [a, b] = squares
            .to_array()
            .map(|square| square.max(0.0).sqrt() as f32);
        let shape = if a == b {
            Collider::circle(a)
        } else {
            Collider::ellipse(a, b)
        };
        self.0
            .push((pose(to.translation, axis.normalize().as_vec2()), shape));
    }

    fn add_capsule(&mut self, half: Vec2, to: Affine2) {
        let radius = half.min_element();
        let end = half - radius;
        let (x, y) = (to.x_axis, to.y_axis);
        if x.perp() == y || x.perp() == -y {
            let along = to.transform_vector2(end);
            let capsule = Collider::capsule(radius * x.length(), 2.0 * along.length());
            return self.0.push((pose(to.translation, -along.perp()), capsule));
        }
        // Its ends are no longer round.
        let bar = Vec2::select(end.cmpgt(Vec2::ZERO), end, half);
        if end != Vec2::ZERO {
            self.add_box(to * Affine2::from_scale(bar));
        }
        for center in [end, -end] {
            self.add_ellipse(
                to * Affine2::from_translation(center) * Affine2::from_scale(Vec2::splat(radius)),
            );
        }
    }
}

fn pose(translation: Vec2, x_axis: Vec2) -> Isometry2d {
    let Vec2 { x: cos, y: sin } = x_axis.normalize_or(Vec2::X);
    Isometry2d::new(translation, Rot2 { cos, sin })
}

/// Quarter turns are exact, and all others have the same bits on every platform.
fn placement(position: Vec2, degrees: f32) -> Affine2 {
    let (sin, cos) = libm::sincos(f64::from(degrees).to_radians());
    let x_axis = ((DVec2::new(cos, sin) * 1e12).round() / 1e12).as_vec2();
    Affine2::from_cols(x_axis, x_axis.perp(), position)
}

/// How far its tileset shifts a tile's picture, with y up.
pub(crate) fn drawing_offset(tile: &Tile) -> Vec2 {
    ivec2(tile.tileset().offset_x, -tile.tileset().offset_y).as_vec2()
}

/// From the pixels of an image of `size` to a picture of `drawn_size` about the origin, with y up.
/// The flips are Tiled's: horizontal, vertical, and the diagonal one, which comes first.
pub(crate) fn image_to_picture(
    size: Vec2,
    drawn_size: Vec2,
    [horizontal, vertical, diagonal]: [bool; 3],
) -> Affine2 {
    let sign = Vec2::select(BVec2::new(horizontal, !vertical), Vec2::NEG_ONE, Vec2::ONE);
    let [x, y] = [Vec2::X, Vec2::Y].map(|axis| axis * sign * drawn_size);
    let (x, y) = if diagonal { (y, x) } else { (x, y) };
    Affine2::from_cols(x / size.x, y / size.y, -(x + y) / 2.0)
}
