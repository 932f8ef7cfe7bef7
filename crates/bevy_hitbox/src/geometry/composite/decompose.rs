//! Takes a composite apart: a compound into its pieces, a tile map into its cells, a polygon into
//! its edges. Each is selected in its own space, and put into the world in `f64`, where neighbors
//! still abut.

use core::ops::ControlFlow;

use bevy::math::{DAffine2, DMat2, DVec2, Rect, UVec2};

use super::grid_walk::walk;
use super::parts::Part;
use super::swept_aabb::{Path, Reach, Slabs, SweptAabb};
use crate::geometry::convex::{Convex, Core, Margin};
use crate::shape::ColliderShape;
use crate::shape::outline::{Outline, OutlineKind};
use crate::shape::piece::Piece;
use crate::shape::polygon::HitPolygon;
use crate::shape::sector::Wedge;
use crate::shape::tiles::{HitTile, HitTileMap};

/// A valid shape in a frame.
#[derive(Clone, Copy)]
pub(crate) struct Posed<'a> {
    pub shape: &'a ColliderShape,
    /// The shape's, perhaps prepared.
    pub outline: Option<Outline<'a>>,
    pub frame: DAffine2,
}

/// What a composite consists of, in the end.
enum Leaf<'a> {
    Part(Part<'a>),
    Polygon(&'a HitPolygon, DAffine2, Label),
    Polyline(Outline<'a>, DAffine2, Label),
}

/// What the parts of a piece or a cell have in common.
#[derive(Clone, Copy, Default)]
struct Label {
    /// The outermost compound or map decides it.
    index: Option<u32>,
}

impl Label {
    fn or(self, index: u32) -> Self {
        Self {
            index: self.index.or(Some(index)),
        }
    }

    fn part(self, convex: Convex) -> Part {
        Part::new(convex, self.index.unwrap_or(0))
    }
}

type Visit<'v, T> = &'v mut dyn FnMut(&T) -> ControlFlow<()>;

impl<'a> Posed<'a> {
    pub fn new(shape: &'a ColliderShape, frame: DAffine2) -> Self {
        Self {
            shape,
            outline: None,
            frame,
        }
    }

    pub fn piece(&self, piece: &'a Piece, origin: DVec2) -> Self {
        let rotation = piece.rotation.as_dvec2();
        let translation = origin + piece.translation.as_dvec2();
        Self {
            shape: &piece.shape,
            outline: piece.outline(),
            frame: self.frame * DAffine2::from_cols(rotation, rotation.perp(), translation),
        }
    }

    /// Visits the convex parts that the window may touch.
    #[inline(always)]
    pub fn search(&self, window: &SweptAabb, mut visit: impl FnMut(&Part<'a>) -> Reach) {
        let label = Label::default();
        let ColliderShape::Tiles(map) = self.shape else {
            let _ = self.parts(window, label, &mut |part| window.shorten(visit(part)));
            return;
        };
        // Most parts of most levels are the full cells of a map. They take no dynamic call.
        let _ =
            walk(
                map,
                &self.frame,
                window,
                #[inline(always)]
                |cell| {
                    let label = label.or(map.part_of(cell));
                    match map.get(cell) {
                        Some(HitTile::Shape(number)) => (self.shaped_cell(map, cell, number))
                            .parts(window, label, &mut |part| window.shorten(visit(part))),
                        tile => window.shorten(visit(&self.full_cell(map, cell, tile, label))),
                    }
                },
            );
    }

    fn parts(&self, window: &SweptAabb, label: Label, offer: Visit<Part<'a>>) -> ControlFlow<()> {
        self.leaves(window, label, &mut |leaf| match *leaf {
            Leaf::Part(ref part) => offer(part),
            Leaf::Polygon(polygon, ref frame, label) => {
                search_edges(polygon, frame, window, |edge, facing| {
                    offer(&Part {
                        facing,
                        ..label.part(edge)
                    })
                })
            }
            Leaf::Polyline(outline, ref frame, label) => {
                search_links(outline, frame, window, |link, _| offer(&label.part(link)))
            }
        })
    }

    /// Visits the index of each polygon that has `point` strictly inside it.
    pub fn polygons_around(&self, point: DVec2, visit: Visit<u32>) -> ControlFlow<()> {
        let window = SweptAabb::new((point, DVec2::ZERO), Path::default());
        self.leaves(&window, Label::default(), &mut |leaf| match leaf {
            Leaf::Polygon(polygon, frame, label) if surrounds(polygon, frame, point) => {
                visit(&label.index.unwrap_or(0))
            }
            _ => ControlFlow::Continue(()),
        })
    }

    fn leaves(&self, window: &SweptAabb, label: Label, visit: Visit<Leaf<'a>>) -> ControlFlow<()> {
        match (self.shape, self.outline) {
            (ColliderShape::Compound(compound), _) => {
                let (pieces, tree) = compound.pieces();
                let slabs = Slabs::new(&self.frame, magnitude(tree.bounds()), DVec2::ZERO, window);
                tree.search(
                    |bounds| slabs.meet(bounds),
                    |number| {
                        let (index, piece) = &pieces[number];
                        (self.piece(piece, DVec2::ZERO)).leaves(window, label.or(*index), visit)
                    },
                )
            }
            (ColliderShape::Tiles(map), _) => walk(map, &self.frame, window, |cell| {
                let label = label.or(map.part_of(cell));
                match map.get(cell) {
                    Some(HitTile::Shape(number)) => {
                        (self.shaped_cell(map, cell, number)).leaves(window, label, visit)
                    }
                    tile => visit(&Leaf::Part(self.full_cell(map, cell, tile, label))),
                }
            }),
            (ColliderShape::Polygon(polygon), _) => {
                visit(&Leaf::Polygon(polygon, self.frame, label))
            }
            (_, Some(outline)) if outline.kind == OutlineKind::Polyline => {
                visit(&Leaf::Polyline(outline, self.frame, label))
            }
            _ => (self.convex_parts()).try_for_each(|it| visit(&Leaf::Part(label.part(it)))),
        }
    }

    fn shaped_cell(&self, map: &'a HitTileMap, cell: UVec2, number: u16) -> Self {
        self.piece(map.shape(number), cell_center(map, cell))
    }

    #[inline(always)]
    fn full_cell(
        &self,
        map: &HitTileMap,
        cell: UVec2,
        tile: Option<HitTile>,
        label: Label,
    ) -> Part<'a> {
        Part {
            one_way: (tile == Some(HitTile::OneWay)).then(|| self.frame.y_axis.as_vec2()),
            ..label.part(self.block(map, cell))
        }
    }

    /// A full cell.
    #[inline(always)]
    pub fn block(&self, map: &HitTileMap, cell: UVec2) -> Convex<'a> {
        let half_size = DMat2::from_diagonal(map.cell_size().as_dvec2() / 2.0);
        Convex {
            center: self.frame.transform_point2(cell_center(map, cell)),
            core: Core::Parallelogram(self.frame.matrix2 * half_size),
            margin: Margin::NONE,
        }
    }

    /// The one or two parts of a shape that has no tree of them.
    pub fn convex_parts(&self) -> impl Iterator<Item = Convex<'a>> {
        use ColliderShape::*;
        let matrix = self.frame.matrix2;
        let scaled = |x: f32, y: f32| matrix * DMat2::from_diagonal(DVec2::new(x.into(), y.into()));
        let at_origin = |core, margin| Convex {
            center: self.frame.translation,
            core,
            margin,
        };
        let mut second = None;
        let first = match (self.shape, self.outline) {
            (&Circle { radius }, _) => at_origin(Core::Point, Margin::of(matrix, radius)),
            (&Rectangle { width, height }, _) => at_origin(
                Core::Parallelogram(scaled(width, height) / 2.0),
                Margin::NONE,
            ),
            (&Capsule { radius, length }, _) => at_origin(
                Core::Segment(scaled(0.0, length).y_axis / 2.0),
                Margin::of(matrix, radius),
            ),
            (
                &Ellipse {
                    half_width,
                    half_height,
                },
                _,
            ) => at_origin(
                Core::Point,
                Margin::Elliptic(scaled(half_width, half_height)),
            ),
            (&Segment { a, b }, _) => Convex::link_in(&self.frame, [a, b], Margin::NONE),
            (&Sector { radius, half_angle }, _) => match Wedge::new(half_angle) {
                Wedge(DVec2::NEG_Y) => at_origin(Core::Point, Margin::of(matrix, radius)),
                // The tip is a notch. Two half discs overlap, and so leave no seam.
                Wedge(end) if end.y < 0.0 => {
                    let [right, left] = [end, end * DVec2::new(-1.0, 1.0)].map(|side| {
                        let turn = DMat2::from_cols(side, side.perp() * side.x.signum());
                        let core = Core::Wedge(scaled(radius, radius) * turn, Wedge(DVec2::X));
                        at_origin(core, Margin::NONE)
                    });
                    second = Some(left);
                    right
                }
                wedge => at_origin(Core::Wedge(scaled(radius, radius), wedge), Margin::NONE),
            },
            (_, Some(outline)) => at_origin(Core::Polygon(matrix, outline), Margin::NONE),
            _ => at_origin(Core::Point, Margin::NONE),
        };
        core::iter::once(first).chain(second)
    }
}

#[inline]
pub(crate) fn cell_center(map: &HitTileMap, cell: UVec2) -> DVec2 {
    (cell.as_dvec2() + 0.5) * map.cell_size().as_dvec2()
}

pub(crate) fn surrounds(polygon: &HitPolygon, frame: &DAffine2, point: DVec2) -> bool {
    let matrix = frame.matrix2;
    matrix.determinant() != 0.0 && polygon.surrounds(matrix.inverse() * (point - frame.translation))
}

fn magnitude(bounds: Option<Rect>) -> f32 {
    bounds.map_or(0.0, |bounds| bounds.max.max(-bounds.min).max_element())
}

/// Visits edges, each with its [facing](Part::facing).
#[inline]
fn search_edges(
    polygon: &HitPolygon,
    frame: &DAffine2,
    window: &SweptAabb,
    mut visit: impl FnMut(Convex<'static>, DVec2) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let (edges, tree) = polygon.edges();
    let slabs = Slabs::new(frame, magnitude(tree.bounds()), DVec2::ZERO, window);
    // A mirror swaps inside and outside. A flattened polygon has neither.
    let determinant = frame.matrix2.determinant();
    let handedness = f64::from(i8::from(determinant > 0.0) - i8::from(determinant < 0.0));
    tree.search(
        |bounds| slabs.meet(bounds),
        |number| {
            let [a, b] = edges[number];
            if !slabs.meet(Rect::from_corners(a, b)) {
                return ControlFlow::Continue(());
            }
            let backward = frame.matrix2 * (a.as_dvec2() - b.as_dvec2());
            let edge = Convex::link_in(frame, [a, b], Margin::NONE);
            visit(edge, backward.perp() * handedness)
        },
    )
}

/// Visits links in order, each with its index.
#[inline]
pub(crate) fn search_links(
    outline: Outline,
    frame: &DAffine2,
    window: &SweptAabb,
    mut visit: impl FnMut(Convex<'static>, u32) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let margin = Margin::of(frame.matrix2, outline.radius);
    let slabs = Slabs::new(frame, outline.magnitude(), margin.half_size(), window);
    outline.links().search(
        |bounds| slabs.meet(bounds),
        |number| {
            let [a, b] = outline.link(number);
            if !slabs.meet(Rect::from_corners(a, b)) {
                return ControlFlow::Continue(());
            }
            visit(Convex::link_in(frame, [a, b], margin), number as u32)
        },
    )
}
