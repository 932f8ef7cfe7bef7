//! Whether, when and where two shapes met, of which at least one turned on its way.

use core::ops::Range;

use bevy::math::{DVec2, Vec2};

use super::advance::{Encounter, Touch, Track};
use super::angle::rotation;
use super::motion::{Motion, tolerance};
use super::solid::Solid;
use crate::geometry::cast::sweep::{Impact, sweep};
use crate::geometry::composite::overlap::deepest_overlap;
use crate::geometry::composite::part::{break_if, for_each_pair};
use crate::geometry::composite::swept_aabb::{Path, SweptAabb};
use crate::geometry::convex::unit;
use crate::geometry::frame::Frame;
use crate::geometry::world_shape::{RoundedBox, WorldShape};

/// A slice of time is halved if its turns bring more pairs than this together, of parts that are
/// smaller than those turns. So no part is tested against ever more as the parts get finer.
const MAX_LOOSE_PAIRS: u32 = 8;

/// Points are smaller than any turn.
const SHORTEST_SLICE: f64 = 1.0 / 4096.0;

/// The first impact of two shapes that came by these motions to where they are now.
#[inline]
pub(crate) fn sweep_turning(
    (a, a_motion): (&WorldShape, Motion),
    (b, b_motion): (&WorldShape, Motion),
) -> Option<Impact> {
    let (a, b, motions, is_swapped) = match (a_motion.turn, b_motion.turn) {
        (None, None) => return sweep(a, a_motion.travel, b, b_motion.travel),
        (None, Some(_)) => (b, a, [b_motion, a_motion], true),
        (Some(_), _) => (a, b, [a_motion, b_motion], false),
    };
    // What does not turn may have any pivot.
    let origin = motions[0].turn?.pivot.as_dvec2();
    let tracks = motions.map(|Motion { travel, turn }| Track {
        pivot: turn.map_or(origin, |turn| turn.pivot.as_dvec2()),
        velocity: travel.as_dvec2(),
        spin: turn.map_or(0.0, |turn| turn.angle.into()),
    });
    let touch = if let (Some(a), Some(b)) = (a.as_convex(), b.as_convex()) {
        let encounter = Encounter {
            tracks,
            posed_at: 1.0,
        };
        encounter.first_touch(&a, &b, 0.0..1.0)
    } else {
        Unions::new([a, b], tracks).first_touch()
    }?;
    Some(touch.rounded().flipped_if(is_swapped))
}

/// Two shapes that may have many parts.
struct Unions<'s, 'a> {
    shapes: [&'s WorldShape<'a>; 2],
    /// The first pivot. All else is relative to it, so that posing a shape anew rounds it least.
    origin: DVec2,
    tracks: [Track; 2],
    /// Of the first, as the second sees it.
    velocity: DVec2,
}

impl<'s, 'a> Unions<'s, 'a> {
    fn new(shapes: [&'s WorldShape<'a>; 2], tracks: [Track; 2]) -> Self {
        let origin = tracks[0].pivot;
        Self {
            shapes,
            origin,
            tracks: tracks.map(|track| Track {
                pivot: track.pivot - origin,
                ..track
            }),
            velocity: tracks[0].velocity - tracks[1].velocity,
        }
    }

    /// A polygon has no parts inside, so an overlap at either end is sought in the whole.
    fn first_touch(&self) -> Option<Touch> {
        let at_end = || self.overlap(1.0, self.shapes.map(|shape| *shape), DVec2::ZERO);
        let touch =
            (self.overlap(0.0, self.turned_as_at(0.0), self.origin)).or_else(|| self.on_the_way());
        touch.or_else(at_end)
    }

    /// The shapes must be turned as they are at that `time`, and be relative to `origin`.
    fn overlap(&self, time: f64, [a, b]: [WorldShape; 2], origin: DVec2) -> Option<Touch> {
        let shift = self.velocity * (time - 1.0);
        let deepest = deepest_overlap((&a, &b), shift)?;
        Some(Touch {
            time,
            point: origin + deepest.point + self.tracks[1].velocity * (time - 1.0),
            normal: deepest.normal,
            parts: deepest.parts,
        })
    }

    fn on_the_way(&self) -> Option<Touch> {
        let hulls = self.shapes.map(|shape| shape.hull().moved(-self.origin));
        let bounding_radius = |hull: usize, from: usize| {
            hulls[hull]
                .moved(-self.tracks[from].pivot)
                .bounding_radius()
        };
        let (mut max_displacement, mut margin) = (0.0, 0.0);
        for (own, other) in [(0, 1), (1, 0)] {
            // Of a large shape, only what the other can get at matters.
            let [spin, other_spin] = [own, other].map(|it| self.tracks[it].spin.abs());
            let other_way = self.velocity.length() + other_spin * bounding_radius(other, other);
            max_displacement +=
                spin * bounding_radius(own, own).min(bounding_radius(other, own) + other_way);
            margin += 2.0 * tolerance(spin, bounding_radius(own, own));
        }
        let touch = self.within(0.0..1.0, max_displacement, margin)?;
        Some(Touch {
            point: self.origin + touch.point,
            ..touch
        })
    }

    /// The first touch in a slice of time. In a whole pass, the turns close no gap of more than
    /// `max_displacement`. One of `margin` counts as a touch.
    fn within(
        &self,
        Range { start, end }: Range<f64>,
        max_displacement: f64,
        margin: f64,
    ) -> Option<Touch> {
        let (middle, gap) = (start.midpoint(end), max_displacement * (end - start) / 2.0);
        let encounter = Encounter {
            tracks: self.tracks,
            posed_at: middle,
        };
        let [a, b] = self.turned_as_at(middle);
        let path = Path {
            start: self.velocity * (start - 1.0),
            direction: unit(self.velocity).unwrap_or_default(),
            length: self.velocity.length() * (end - start),
        };
        let (mut first, mut loose_pairs) = (None::<Touch>, 0);
        let may_halve = end - start > SHORTEST_SLICE && gap > margin;
        for_each_pair((&a, &b), path, gap + margin, |a, b| {
            let size = a.convex.rough_size().max(b.convex.rough_size());
            loose_pairs += u32::from(may_halve && gap > size / 2.0);
            let until = first.map_or(end, |first| first.time);
            if start < until
                && let Some(touch) = encounter.first_touch(&a.convex, &b.convex, start..until)
            {
                let parts = [a.index, b.index];
                first = Some(Touch { parts, ..touch });
            }
            SweptAabb::unless_broken(break_if(loose_pairs > MAX_LOOSE_PAIRS))
        });
        if loose_pairs > MAX_LOOSE_PAIRS {
            let mut halves = [start..middle, middle..end].into_iter();
            return halves.find_map(|half| self.within(half, max_displacement, margin));
        }
        first
    }

    /// The shapes about their last pivots.
    fn turned_as_at(&self, time: f64) -> [WorldShape<'a>; 2] {
        [0, 1].map(|number| {
            let Track { pivot, spin, .. } = self.tracks[number];
            let turn = rotation(spin * (time - 1.0));
            self.shapes[number].carried(turn, self.origin + pivot, pivot)
        })
    }
}

impl WorldShape<'_> {
    /// Turned about the point `from` by a cosine and a sine, and moved so that this is at `to`.
    fn carried(mut self, turn: DVec2, from: DVec2, to: DVec2) -> Self {
        let carry = |point: Vec2| (turn.rotate(point.as_dvec2() - from) + to).as_vec2();
        match &mut self {
            Self::Segment(ends) => *ends = ends.map(carry),
            Self::RoundedBox(RoundedBox { core: frame, .. })
            | Self::Oval { frame, .. }
            | Self::Outline { frame, .. }
            | Self::Composite { frame, .. } => {
                *frame = Frame {
                    axes: (frame.axes).map(|axis| turn.rotate(axis.as_dvec2()).as_vec2()),
                    origin: carry(frame.origin),
                };
            }
        }
        self
    }
}
