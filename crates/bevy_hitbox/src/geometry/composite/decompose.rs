//! Takes any shape apart: a compound into its pieces, a tile map into its cells, a polygon into its
//! edges, a polyline into its links. Each is selected in its own space, and put into the world in
//! `f64`, where neighbors still abut.

use core::ops::ControlFlow;

use bevy::math::{DAffine2, DMat2, DVec2, Rect, UVec2, Vec2};

use super::grid_walk::walk;
use super::part::{Part, Parts, Probe, Region, Search, Visit};
use super::swept_aabb::{MaxDistance, Path, Slabs, SweptAabb};
use crate::geometry::convex::{Convex, Core, Margin};
use crate::geometry::world_shape::WorldShape;
use crate::shape::bvh::Bvh;
use crate::shape::outline::Outline;
use crate::shape::polygon::HitPolygon;
use crate::shape::sector::Wedge;
use crate::shape::tiles::HitTile;
use crate::shape::{ColliderShape, HitTileMap, Piece};

/// A shape, or a piece of one, in world space.
#[derive(Clone, Copy)]
pub(super) enum Node<'a> {
    Convex(Convex<'a>),
    Polyline(Outline<'a>, DAffine2),
    Composite(&'a ColliderShape, DAffine2),
}

impl<'a> Node<'a> {
    #[inline(always)]
    pub fn of(shape: &WorldShape<'a>) -> Self {
        match (shape.as_convex(), *shape) {
            (None, WorldShape::Composite { frame, shape }) => {
                Self::Composite(shape, frame.affine())
            }
            (None, WorldShape::Outline { frame, outline }) => {
                Self::Polyline(outline, frame.affine())
            }
            (convex, _) => Self::Convex(convex.expect("all other shapes are convex")),
        }
    }

    /// A piece whose translation counts from `origin`, in the space of a shape with this `frame`.
    pub fn of_piece(piece: &'a Piece, origin: DVec2, frame: &DAffine2) -> Self {
        let rotation = piece.rotation.as_dvec2();
        let translation = origin + piece.translation.as_dvec2();
        let frame = *frame * DAffine2::from_cols(rotation, rotation.perp(), translation);
        match Self::of(&WorldShape::of_piece(piece)) {
            Self::Convex(convex) => Self::Convex(convex.transformed(&frame)),
            Self::Polyline(outline, _) => Self::Polyline(outline, frame),
            Self::Composite(shape, _) => Self::Composite(shape, frame),
        }
    }

    pub fn of_cell(map: &'a HitTileMap, cell: UVec2, frame: &DAffine2) -> Self {
        match map.get(cell) {
            Some(HitTile::Shape(number)) => {
                Self::of_piece(map.shape(number), cell_center(map, cell), frame)
            }
            _ => Self::Convex(full_cell(map, cell, frame)),
        }
    }

    /// Visits the convex parts that a region may touch. The outermost compound or map decides the
    /// `index` of all that is in it.
    fn parts(
        &self,
        region: &SweptAabb,
        index: Option<u32>,
        visit: Search<'_, 'a>,
    ) -> ControlFlow<()> {
        let mut offer = |convex, own, facing| {
            region.shorten(visit(&Part {
                facing,
                ..Part::new(convex, index.unwrap_or(own))
            }))
        };
        match *self {
            Self::Convex(convex) => offer(convex, 0, DVec2::ZERO),
            Self::Polyline(outline, ref frame) => {
                let margin = Margin::of(frame.matrix2, outline.radius.into());
                let slabs = Slabs::new(frame, outline.magnitude(), margin.half_size(), region);
                search_lines(
                    outline.links(),
                    |link| outline.link(link),
                    slabs,
                    |ends, link| {
                        offer(
                            Convex::link_in(frame, ends, margin),
                            link as u32,
                            DVec2::ZERO,
                        )
                    },
                )
            }
            Self::Composite(ColliderShape::Polygon(polygon), ref frame) => {
                // A mirror swaps inside and outside. A flattened polygon has neither.
                let determinant = frame.matrix2.determinant();
                let handedness =
                    f64::from(i8::from(determinant > 0.0) - i8::from(determinant < 0.0));
                let (edges, tree) = polygon.edges();
                let slabs = Slabs::new(frame, tree.magnitude(), DVec2::ZERO, region);
                search_lines(
                    tree,
                    |edge| edges[edge],
                    slabs,
                    |[a, b], _| {
                        let backward = frame.matrix2 * (a.as_dvec2() - b.as_dvec2());
                        offer(
                            Convex::link_in(frame, [a, b], Margin::NONE),
                            0,
                            backward.perp() * handedness,
                        )
                    },
                )
            }
            Self::Composite(ColliderShape::Tiles(map), ref frame) => {
                cell_parts(map, frame, region, index, visit)
            }
            Self::Composite(sector @ ColliderShape::Sector { .. }, ref frame) => {
                sector_parts(sector, frame).try_for_each(|convex| offer(convex, 0, DVec2::ZERO))
            }
            Self::Composite(..) => self.children(region, &mut |(own, child)| {
                child.parts(region, index.or(Some(*own)), visit)
            }),
        }
    }

    /// Visits the index of each polygon that holds `probe`.
    fn polygons_around(
        &self,
        probe: Probe,
        index: Option<u32>,
        visit: Visit<u32>,
    ) -> ControlFlow<()> {
        match *self {
            Self::Composite(ColliderShape::Polygon(polygon), ref frame)
                if surrounds(polygon, frame, probe) =>
            {
                visit(&index.unwrap_or(0))
            }
            _ => {
                let region = SweptAabb::new(
                    (probe.point, DVec2::splat(probe.tolerance)),
                    Path::default(),
                );
                self.children(&region, &mut |(own, child)| {
                    child.polygons_around(probe, index.or(Some(*own)), visit)
                })
            }
        }
    }

    /// Visits the pieces of a compound or the cells of a map that a region may touch, with their indices.
    fn children(&self, region: &SweptAabb, visit: Visit<(u32, Self)>) -> ControlFlow<()> {
        match *self {
            Self::Composite(ColliderShape::Compound(compound), ref frame) => {
                let (pieces, tree) = compound.pieces();
                let slabs = Slabs::new(frame, tree.magnitude(), DVec2::ZERO, region);
                tree.search(
                    |bounds| slabs.meet(bounds),
                    |number| {
                        let (index, piece) = &pieces[number];
                        visit(&(*index, Self::of_piece(piece, DVec2::ZERO, frame)))
                    },
                )
            }
            Self::Composite(ColliderShape::Tiles(map), ref frame) => {
                walk(map, frame, region, |cell| {
                    visit(&(map.part_of(cell), Self::of_cell(map, cell, frame)))
                })
            }
            _ => ControlFlow::Continue(()),
        }
    }
}

/// Most parts of most levels are the full cells of a map, so they are made on the spot.
#[inline(always)]
fn cell_parts<'a>(
    map: &'a HitTileMap,
    frame: &DAffine2,
    region: &SweptAabb,
    index: Option<u32>,
    mut visit: impl FnMut(&Part<'a>) -> MaxDistance,
) -> ControlFlow<()> {
    walk(
        map,
        frame,
        region,
        #[inline(always)]
        |cell| {
            let index = index.unwrap_or(map.part_of(cell));
            match map.get(cell) {
                Some(HitTile::Shape(_)) => {
                    Node::of_cell(map, cell, frame).parts(region, Some(index), &mut visit)
                }
                tile => region.shorten(visit(&Part {
                    one_way: (tile == Some(HitTile::OneWay)).then(|| frame.y_axis.as_vec2()),
                    ..Part::new(full_cell(map, cell, frame), index)
                })),
            }
        },
    )
}

impl<'a> WorldShape<'a> {
    /// [`Parts::search`], for parts that outlive this copy of the shape.
    #[inline(always)]
    pub(crate) fn search_parts(
        &self,
        region: Region,
        mut visit: impl FnMut(&Part<'a>) -> MaxDistance,
    ) {
        match Node::of(self) {
            Node::Convex(convex) => _ = visit(&Part::new(convex, 0)),
            Node::Composite(ColliderShape::Tiles(map), frame) => {
                _ = cell_parts(map, &frame, &region(), None, visit);
            }
            node => _ = node.parts(&region(), None, &mut visit),
        }
    }
}

impl Parts for WorldShape<'_> {
    #[inline]
    fn search<'s>(&'s self, region: Region, visit: Search<'_, 's>) {
        self.search_parts(region, visit);
    }

    fn region(&self, path: Path) -> SweptAabb {
        let spine = (path.direction == DVec2::ZERO).then(|| self.spine(Vec2::ZERO));
        let Some(spine) = spine.flatten() else {
            return SweptAabb::new(self.hull().bounds(), path);
        };
        let corners = [spine.start.min.as_dvec2(), spine.start.max.as_dvec2()];
        SweptAabb::between(corners, Path::by(path.start, spine.travel.as_dvec2()))
    }

    #[inline]
    fn has_polygon(&self) -> bool {
        matches!(self, Self::Composite { shape, .. } if shape.traits().has_polygon)
    }

    fn polygons_around(&self, probe: Probe, visit: Visit<Part<'static>>) -> ControlFlow<()> {
        if !self.has_polygon() {
            return ControlFlow::Continue(());
        }
        let mut visit = |&index: &u32| visit(&Part::new(Convex::point(probe.point), index));
        Node::of(self).polygons_around(probe, None, &mut visit)
    }

    /// Only a compound's parts are placed in `f32`.
    fn seam_width(&self) -> f64 {
        match self {
            Self::Composite {
                frame,
                shape: ColliderShape::Compound(compound),
            } => {
                let scale = (frame.matrix().abs() * DVec2::ONE).max_element();
                f64::from(compound.pieces().1.magnitude() * (2.0 * f32::EPSILON)) * scale
            }
            _ => 0.0,
        }
    }
}

#[inline(always)]
fn cell_center(map: &HitTileMap, cell: UVec2) -> DVec2 {
    (cell.as_dvec2() + 0.5) * map.cell_size().as_dvec2()
}

#[inline(always)]
fn full_cell(map: &HitTileMap, cell: UVec2, frame: &DAffine2) -> Convex<'static> {
    let half_size = map.cell_size().as_dvec2() / 2.0;
    let DMat2 { x_axis, y_axis } = frame.matrix2;
    Convex {
        center: frame.transform_point2(cell_center(map, cell)),
        core: Core::Parallelogram(DMat2::from_cols(x_axis * half_size.x, y_axis * half_size.y)),
        margin: Margin::NONE,
    }
}

/// One convex part, or two if the tip is a notch.
pub(super) fn sector_parts(
    sector: &ColliderShape,
    frame: &DAffine2,
) -> impl Iterator<Item = Convex<'static>> {
    let &ColliderShape::Sector { radius, half_angle } = sector else {
        unreachable!("a sector is the only other composite");
    };
    let slice = |axes: DMat2, wedge| (Core::Wedge(axes * f64::from(radius), wedge), Margin::NONE);
    // Two half discs overlap, and so leave no seam.
    let half_disc = |side: DVec2| {
        slice(
            DMat2::from_cols(side, side.perp() * side.x.signum()),
            Wedge(DVec2::X),
        )
    };
    let parts = match Wedge::new(half_angle) {
        Wedge(DVec2::NEG_Y) => [Some((Core::Point, Margin::Round(radius.into()))), None],
        Wedge(end) if end.y < 0.0 => [end, end.with_x(-end.x)].map(|side| Some(half_disc(side))),
        wedge => [Some(slice(DMat2::IDENTITY, wedge)), None],
    };
    parts.into_iter().flatten().map(|(core, margin)| {
        let center = DVec2::ZERO;
        Convex {
            center,
            core,
            margin,
        }
        .transformed(frame)
    })
}

pub(super) fn surrounds(polygon: &HitPolygon, frame: &DAffine2, probe: Probe) -> bool {
    frame.matrix2.determinant() != 0.0 && {
        let inverse = frame.matrix2.inverse();
        let tolerance = probe.tolerance * (inverse.abs() * DVec2::ONE).max_element();
        let point = inverse * (probe.point - frame.translation);
        polygon.surrounds(point, inverse * probe.direction, tolerance)
    }
}

/// Visits the ends and the number of each edge or link that may meet the `slabs`, in order.
#[inline(always)]
fn search_lines(
    tree: Bvh,
    ends_of: impl Fn(usize) -> [Vec2; 2],
    slabs: Slabs,
    mut visit: impl FnMut([Vec2; 2], usize) -> ControlFlow<()>,
) -> ControlFlow<()> {
    tree.search(
        |bounds| slabs.meet(bounds),
        |number| match ends_of(number) {
            [a, b] if slabs.meet(Rect::from_corners(a, b)) => visit([a, b], number),
            _ => ControlFlow::Continue(()),
        },
    )
}
