//! The boxes that stand for a figure in the broad phase.

use bevy::math::{DVec2, Rect, Vec2};

use super::WorldShape;
use super::convex::{Core, Margin};

/// Several boxes replace one only if they have at most this share of its area.
const WORTHWHILE_SHARE: f64 = 0.5;

/// A bounding box in `f64`.
#[derive(Clone, Copy)]
struct Extent {
    min: DVec2,
    max: DVec2,
}

impl Extent {
    fn at(point: DVec2) -> Self {
        Self {
            min: point,
            max: point,
        }
    }

    fn including(self, point: DVec2) -> Self {
        Self {
            min: self.min.min(point),
            max: self.max.max(point),
        }
    }

    fn of(mut points: impl Iterator<Item = DVec2>) -> Self {
        let first = Self::at(points.next().unwrap_or_default());
        points.fold(first, Self::including)
    }

    fn grown(self, margin: DVec2) -> Self {
        Self {
            min: self.min - margin,
            max: self.max + margin,
        }
    }

    fn area(self) -> f64 {
        (self.max - self.min).element_product()
    }

    /// A box in `f32` that has all of this one strictly inside.
    fn padded(self) -> Rect {
        let magnitude = self.min.abs().max(self.max.abs());
        let margin = magnitude * f64::from(f32::EPSILON) + f64::from(f32::MIN_POSITIVE);
        let Self { min, max } = self.grown(margin);
        Rect {
            min: min.as_vec2(),
            max: max.as_vec2(),
        }
    }
}

impl WorldShape<&[Vec2]> {
    /// A box around the figure.
    #[inline]
    pub(crate) fn bounds(&self) -> Rect {
        match self {
            Self::Upright(simple) => simple.bounds(),
            _ => self.extent().padded(),
        }
    }

    /// Emits from one to `max_pieces` boxes that cover the figure as it moved by `motion` to where
    /// it is now. Whatever touches the figure on that way strictly overlaps one of them.
    ///
    /// There are several only where that saves much area, each `piece_length` long or longer.
    pub(crate) fn cover(
        &self,
        motion: Vec2,
        max_pieces: usize,
        piece_length: f32,
        mut emit: impl FnMut(Rect),
    ) {
        let half_motion = motion.as_dvec2() / 2.0;
        let Extent { min, max } = self.extent();
        let whole = Extent {
            min: min - half_motion,
            max: max - half_motion,
        }
        .grown(half_motion.abs());
        let limits = Limits {
            max_pieces,
            piece_length: piece_length.into(),
            whole,
        };

        let is_split = if let Self::Polyline {
            frame,
            radius,
            points,
        } = *self
        {
            let path = points
                .iter()
                .map(|&point| frame.to_world(point) - half_motion);
            limits.split(
                path,
                frame.margin(radius).half_size() + half_motion.abs(),
                &mut emit,
            )
        } else {
            let (center, [first, second], radius) = self.rounded_parallelogram();
            // Cut along the most wasteful of the three, and let the other two widen the pieces.
            let mut halves = [first, second, half_motion];
            let waste = |half: &DVec2| half.element_product().abs();
            halves.sort_unstable_by(|a, b| waste(b).total_cmp(&waste(a)));
            let path = [-halves[0], halves[0]].map(|end| center - half_motion + end);
            let margin = halves[1].abs() + halves[2].abs() + radius;
            waste(&halves[0]) > 0.0 && limits.split(path.into_iter(), margin, &mut emit)
        };
        if !is_split {
            emit(whole.padded());
        }
    }

    fn extent(&self) -> Extent {
        let part = self.first_part();
        let core = match (*self, part.core) {
            (Self::Polygon { frame, points } | Self::Polyline { frame, points, .. }, _) => {
                Extent::of(points.iter().map(|&point| frame.to_world(point)))
            }
            (_, Core::Segment(half)) => Extent::at(part.center).grown(half.abs()),
            (_, Core::Parallelogram(axes)) => {
                Extent::at(part.center).grown(axes.x_axis.abs() + axes.y_axis.abs())
            }
            _ => Extent::at(part.center),
        };
        core.grown(part.margin.half_size())
    }

    /// The center, half sides and corner radius of a shape that holds this convex figure.
    fn rounded_parallelogram(&self) -> (DVec2, [DVec2; 2], f64) {
        let part = self.first_part();
        let (halves, radius) = match (part.core, part.margin) {
            (Core::Point, Margin::Round(radius)) => ([DVec2::ZERO; 2], radius),
            (Core::Segment(half), Margin::Round(radius)) => ([half, DVec2::ZERO], radius),
            // An oval's core runs along its margin's y axis.
            (Core::Segment(half), Margin::Elliptic(margin)) => {
                ([margin.x_axis, margin.y_axis + half], 0.0)
            }
            (Core::Parallelogram(axes), _) => ([axes.x_axis, axes.y_axis], 0.0),
            (Core::Polygon(axes, corners), _) => {
                let Extent { min, max } =
                    Extent::of(corners.iter().map(|corner| corner.as_dvec2()));
                let half = (max - min) / 2.0;
                let halves = [axes.x_axis * half.x, axes.y_axis * half.y];
                return (part.center + axes * min.midpoint(max), halves, 0.0);
            }
            (Core::Point, Margin::Elliptic(margin)) => ([margin.x_axis, margin.y_axis], 0.0),
        };
        (part.center, halves, radius)
    }
}

/// What decides whether a path is split, and into how many pieces.
struct Limits {
    max_pieces: usize,
    piece_length: f64,
    /// The one box that would do instead.
    whole: Extent,
}

impl Limits {
    /// Emits boxes along `path`, each grown by `margin`, if that is worthwhile.
    fn split(
        &self,
        path: impl Iterator<Item = DVec2> + Clone,
        margin: DVec2,
        emit: &mut impl FnMut(Rect),
    ) -> bool {
        let links = path.clone().zip(path.clone().skip(1));
        let length: f64 = links.map(|(start, end)| start.distance(end)).sum();
        // Pieces shorter than they are wide would mostly cover each other.
        let shortest = self.piece_length.max(2.0 * margin.max_element());
        let count = ((length / shortest) as usize).min(self.max_pieces);
        if count < 2 {
            return false;
        }
        // The cuts are rounded at the scale of the whole path.
        let margin = margin + length * 1e-12;
        let step = length / count as f64;
        let mut area = 0.0;
        cut(path.clone(), step, count, |piece| {
            area += piece.grown(margin).area()
        });
        let is_worthwhile = area < WORTHWHILE_SHARE * self.whole.area();
        if is_worthwhile {
            cut(path, step, count, |piece| {
                emit(piece.grown(margin).padded())
            });
        }
        is_worthwhile
    }
}

/// Cuts `path` after every `step` of its length, into at most `count` pieces.
fn cut(
    mut path: impl Iterator<Item = DVec2>,
    step: f64,
    count: usize,
    mut emit: impl FnMut(Extent),
) {
    let mut start = path.next().unwrap_or_default();
    let (mut piece, mut pieces, mut next_cut) = (Extent::at(start), 1, step);
    for end in path {
        let length = start.distance(end);
        while next_cut < length && pieces < count {
            let point = start + (end - start) * (next_cut / length);
            emit(piece.including(point));
            (piece, pieces, next_cut) = (Extent::at(point), pieces + 1, next_cut + step);
        }
        (piece, start, next_cut) = (piece.including(end), end, next_cut - length);
    }
    emit(piece);
}
