//! What a cast is asked, and what it answers.

use bevy::math::DVec2;

use crate::geometry::composite::pair::PartHit;
use crate::geometry::composite::part::Part;
use crate::geometry::composite::skin::Skin;
use crate::geometry::composite::swept_aabb::Path;
use crate::geometry::convex::Convex;

#[derive(Clone, Copy)]
pub(crate) struct Cast<'b> {
    pub path: Path,
    /// With none, any overlap on the way counts, and a touch at its very end does not.
    pub skin: Skin,
    /// A mover with no width counts borders, or it would slip between two colliders that abut.
    pub is_ray: bool,
    /// The size of the mover's coordinates, which tells how far they may have been rounded.
    pub magnitude: f64,
    /// Whether a face of a part stops the mover, if not all do.
    pub blocks: Option<Blocks<'b>>,
}

/// A face that the mover has come to.
#[derive(Clone, Copy)]
pub(crate) struct Touch {
    /// How far the mover is from where its parts say.
    pub shift: DVec2,
    pub point: DVec2,
    pub normal: DVec2,
    /// Whether the mover is deeper than the skin in the part.
    pub is_deep: bool,
}

pub(crate) type Blocks<'b> = &'b dyn Fn(&Part, Touch) -> bool;

/// Where a cast ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stop {
    pub hit: PartHit,
    pub place: Place,
    /// Within this, the mover counts as touching there.
    pub tolerance: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Place {
    /// The mover starts in the obstacle.
    Inside,
    /// Other parts may touch there too, so the normal, the point and the parts are not yet settled.
    Corner,
    Face,
}

impl Cast<'_> {
    /// Two stops near this `distance` tie if they are no farther apart.
    #[inline(always)]
    pub fn tie_margin(&self, distance: f64) -> f64 {
        (self.magnitude + distance) * f64::from(4.0 * f32::EPSILON)
    }

    /// Puts the earlier of two stops in `first`, and says how far the search must go on.
    /// `wins_a_draw` is asked about `stop` and the one in `first`.
    #[inline(always)]
    pub fn keep_first(
        &self,
        first: &mut Option<Stop>,
        stop: Stop,
        wins_a_draw: impl FnOnce(&Stop, &Stop) -> bool,
    ) -> f64 {
        let kept = match first {
            None => first.insert(stop),
            Some(kept) => {
                let lead = kept.hit.distance - stop.hit.distance;
                let is_inside = [&stop, kept].map(|it| it.place == Place::Inside);
                let wins = match (lead, is_inside) {
                    (0.0, [own, other]) if own == other => wins_a_draw(&stop, kept),
                    (0.0, [own, _]) => own,
                    _ => lead > 0.0,
                };
                if wins {
                    *kept = stop;
                }
                if lead.abs() <= self.tie_margin(kept.hit.distance) {
                    kept.place = kept.place.min(Place::Corner);
                }
                kept
            }
        };
        kept.hit.distance + self.tie_margin(kept.hit.distance)
    }

    /// Within this of a part's corner, the mover is at that corner. One that has sunk into a slope by
    /// the skin meets the next part several skins below it.
    #[inline(always)]
    pub(super) fn corner_size(&self, obstacle: &Convex) -> f64 {
        3.0 * self.margins(obstacle).1
    }

    /// The skin against a part, and the tolerance within which the mover touches it.
    #[inline(always)]
    pub(super) fn margins(&self, obstacle: &Convex) -> (f64, f64) {
        let skin = self.skin.against(obstacle);
        (
            skin,
            if skin > 0.0 {
                skin
            } else {
                2.0 * obstacle.rounding()
            },
        )
    }
}
