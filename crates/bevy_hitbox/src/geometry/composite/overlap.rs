//! The rule of contact: two shapes overlap if one reaches the interior of the other, or two lines
//! cross. A seam inside one shape is interior.

use core::ops::ControlFlow;

use bevy::math::{DVec2, Rect};

use super::pair::{PartHit, PartPair};
use super::part::{Part, Probe, Shapes, break_if, try_each_pair};
use super::seams::overlaps_at_seam;
use super::skin::Skin;
use super::swept_aabb::{Path, SweptAabb};
use crate::geometry::convex::{convex_overlap, unit};
use crate::geometry::world_shape::WorldShape;

/// Whether a pass finds the two overlapping, which takes their boxes to overlap in `f32` too.
pub(crate) fn hits(a: &WorldShape, b: &WorldShape) -> bool {
    boxes_overlap(a.bounds(), b.bounds()) && overlaps(a, b)
}

#[inline]
pub(crate) fn boxes_overlap(a: Rect, b: Rect) -> bool {
    (a.min.cmplt(b.max) & b.min.cmplt(a.max)).all()
}

/// Whether the two overlap. Touching is no overlap.
#[inline]
pub(crate) fn overlaps(a: &WorldShape, b: &WorldShape) -> bool {
    if let (Some(a), Some(b)) = (a.as_axis_aligned(), b.as_axis_aligned()) {
        a.overlaps(&b)
    } else if let (Some(a), Some(b)) = (a.as_convex(), b.as_convex()) {
        convex_overlap(&a, DVec2::ZERO, &b)
    } else {
        overlaps_by((a, b), DVec2::ZERO, Skin::NONE)
    }
}

/// Whether the two overlap by more than `skin` when the first is moved by `shift`.
#[inline]
pub(crate) fn overlaps_by(shapes: Shapes, shift: DVec2, skin: Skin) -> bool {
    for_each_overlap(shapes, shift, skin, &mut |_| break_if(true)).is_break()
}

/// The pair of parts that overlaps deepest, with the way out of that pair alone.
pub(crate) fn deepest_overlap(shapes: Shapes, shift: DVec2) -> Option<PartHit> {
    let mut deepest = None::<PartHit>;
    let mut offer = |pair: PartPair| {
        let hit = pair.deepest();
        deepest = deepest
            .filter(|it| it.distance >= hit.distance)
            .or(Some(hit));
        ControlFlow::Continue(())
    };
    let _ = overlapping_parts(shapes, shift, Skin::NONE, &mut offer);
    if deepest.is_none() {
        let _ = parts_in_polygons(shapes, shift, Skin::NONE, &mut |pair| {
            deepest = Some(pair.hit(Default::default(), pair.obstacle.convex.inner_point()));
            ControlFlow::Break(())
        });
    }
    deepest
}

/// Visits each pair of parts that overlaps by more than `skin`, perhaps more than once.
pub(crate) fn for_each_overlap(
    shapes: Shapes,
    shift: DVec2,
    skin: Skin,
    visit: &mut dyn FnMut(PartPair) -> ControlFlow<()>,
) -> ControlFlow<()> {
    overlapping_parts(shapes, shift, skin, visit)?;
    parts_in_polygons(shapes, shift, skin, visit)
}

fn overlapping_parts(
    (a, b): Shapes,
    shift: DVec2,
    skin: Skin,
    visit: &mut dyn FnMut(PartPair) -> ControlFlow<()>,
) -> ControlFlow<()> {
    try_each_pair((a, b), shift, 0.0, |own, other| {
        let (pair, skin) = (
            PartPair::new(own, shift, other),
            skin.against(&other.convex),
        );
        let is_overlap = pair.overlaps(skin)
            || (own.is_thin() && overlaps_at_seam((own, a), shift, (other, b), skin))
            || (other.is_thin()
                && !own.is_thin()
                && overlaps_at_seam((other, b), -shift, (own, a), skin));
        if is_overlap {
            visit(pair)
        } else {
            ControlFlow::Continue(())
        }
    })
}

/// A part that crosses no edge of a polygon is wholly inside or outside it, so one point tells.
fn parts_in_polygons(
    (a, b): Shapes,
    shift: DVec2,
    skin: Skin,
    visit: &mut dyn FnMut(PartPair) -> ControlFlow<()>,
) -> ControlFlow<()> {
    fn search(
        (inner, outer): Shapes,
        shift: DVec2,
        skin: Skin,
        visit: &mut dyn FnMut(&Part, &Part) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut flow = ControlFlow::Continue(());
        inner.search(&|| outer.region(Path::staying_at(-shift)), &mut |part| {
            let skin = skin.against(&part.convex);
            let inward = unit(part.facing).unwrap_or_default() * (-2.0 * skin);
            let point = part.convex.inner_point() - part.facing * 1e-7 + inward + shift;
            flow = outer.polygons_around(Probe::at(point, skin), &mut |it| visit(part, it));
            SweptAabb::unless_broken(flow)
        });
        flow
    }
    if b.has_polygon() {
        search((a, b), shift, skin, &mut |a, b| {
            visit(PartPair::new(a, shift, b))
        })?;
    }
    if a.has_polygon() {
        search((b, a), -shift, skin, &mut |b, a| {
            visit(PartPair::new(a, shift, b))
        })?;
    }
    ControlFlow::Continue(())
}
