//! The border of a shape as closed loops of points, for drawing.

use core::f64::consts::PI;
use core::ops::ControlFlow;

use bevy::math::{DMat2, DVec2, Vec2};

use super::composite::part::Parts;
use super::composite::swept_aabb::SweptAabb;
use super::convex::{Convex, Core, Margin, unit};
use super::world_shape::WorldShape;
use crate::shape::sector::Wedge;

impl WorldShape<'_> {
    /// Emits one loop for each convex part, in `points`. Curves stray by about a tenth of `detail`,
    /// and a part with no size is a diamond that wide.
    pub(crate) fn tessellate(
        &self,
        detail: f32,
        points: &mut Vec<Vec2>,
        mut emit: impl FnMut(&[Vec2]) -> ControlFlow<()>,
    ) {
        self.search(&SweptAabb::everywhere, &mut |part| {
            let part = &part.convex;
            points.clear();
            trace(part, detail.into(), |point| {
                points.push((part.center + point).as_vec2())
            });
            SweptAabb::unless_broken(emit(points))
        });
    }
}

/// Emits points around a part, relative to its center.
fn trace(part: &Convex, detail: f64, mut emit: impl FnMut(DVec2)) {
    const SQUARE: [Vec2; 4] = [
        Vec2::ONE,
        Vec2::new(-1.0, 1.0),
        Vec2::NEG_ONE,
        Vec2::new(1.0, -1.0),
    ];
    let mut polygon = |axes: DMat2, corners: &[Vec2]| {
        corners
            .iter()
            .for_each(|corner| emit(axes * corner.as_dvec2()))
    };
    let half = match part.core {
        _ if part.rough_size() == 0.0 => {
            return polygon(
                DMat2::from_cols(DVec2::ONE, DVec2::ONE.perp()) * detail / 4.0,
                &SQUARE,
            );
        }
        Core::Parallelogram(axes) => return polygon(axes, &SQUARE),
        Core::Polygon(axes, outline) => return polygon(axes, outline.points),
        Core::Wedge(axes, Wedge(end)) => {
            const STEPS: i8 = 8;
            let angle = |step| end.x.atan2(end.y) * f64::from(step) / f64::from(STEPS);
            let arc = (-STEPS..=STEPS).map(|step| axes * DVec2::from(angle(step).sin_cos()));
            return arc.chain([DVec2::ZERO]).for_each(emit);
        }
        Core::Segment(half) => half,
        Core::Point => DVec2::ZERO,
    };
    let margin = match part.margin {
        Margin::Round(0.0) => return [half, -half].into_iter().for_each(emit),
        Margin::Round(radius) => DMat2::IDENTITY * radius,
        Margin::Elliptic(axes) => axes,
    };

    // In the margin's own space, each end is half a unit circle that starts at a straight side.
    let side = unit(margin.transpose() * half.perp()).unwrap_or(DVec2::X);
    let outward = side.perp() * (margin * side.perp()).dot(half).signum();
    let steps =
        2 * ((2.0 * (part.margin.half_size().max_element() / detail).sqrt()) as u8).clamp(3, 16);
    for end in [1.0, -1.0] {
        for step in 0..=steps {
            let (sin, cos) = (PI * f64::from(step) / f64::from(steps)).sin_cos();
            emit((half + margin * (side * cos + outward * sin)) * end);
        }
    }
}
