//! Both steps of a cast in closed form, for an axis-aligned mover among solid, unturned rectangles.
//! Most levels are made of nothing else.
//!
//! It settles the plain cases, and leaves the rest to the general steps, which a test holds it to.

use arrayvec::ArrayVec;
use bevy::math::DVec2;

use super::first_stop::Encounter;
use super::options::Cast;
use crate::geometry::composite::pair::{PartHit, PartPair};
use crate::geometry::composite::part::Part;
use crate::geometry::convex::{AxisAligned, Convex, Separation};

/// A corner that meets a curve with a normal this far from both axes cannot be buried in a face.
const SLANTED: f64 = 0.1;

/// A part that is a solid, unturned rectangle, in a quarter of the room.
#[derive(Clone, Copy)]
pub(crate) struct Block {
    center: DVec2,
    half_size: DVec2,
    index: u32,
    collider: u32,
}

impl Block {
    #[inline(always)]
    pub fn of(part: &Part) -> Option<Self> {
        let shape = part.convex.as_axis_aligned()?;
        let is_block = (shape.radius == 0.0) & shape.core.cmpgt(DVec2::ZERO).all();
        (is_block && part.one_way.is_none()).then_some(Self {
            center: shape.center,
            half_size: shape.core,
            index: part.index,
            collider: part.collider,
        })
    }

    #[inline(always)]
    pub fn shape(&self) -> AxisAligned {
        AxisAligned::rectangle((self.center, self.half_size))
    }

    #[inline(always)]
    pub fn part(&self) -> Part<'static> {
        Part {
            collider: self.collider,
            ..Part::new(self.shape().convex(), self.index)
        }
    }
}

/// The general steps must decide.
pub(crate) struct Doubt;

/// A block that stops the mover, unless another does so sooner.
struct Candidate<'b> {
    block: &'b Block,
    entry: Separation,
}

impl Cast<'_> {
    /// What [`first_stop`](Self::first_stop) and [`resolve`](Self::resolve) would give, if every face
    /// blocks. The mover must have an area and a skin.
    #[inline(always)]
    pub fn among_blocks(
        &self,
        mover: AxisAligned,
        blocks: &[Block],
    ) -> Result<Option<PartHit>, Doubt> {
        let (path, own) = (self.path, Part::new(mover.convex(), 0));
        // A wall that it slides along is left out at once.
        let skin = DVec2::splat(self.skin.against(&Convex::point(DVec2::ZERO)));
        let inset = DVec2::select(path.direction.cmpeq(DVec2::ZERO), skin, DVec2::ZERO);
        let way = AxisAligned::rectangle((
            mover.center + path.at(path.length / 2.0),
            mover.core + mover.radius + path.direction.abs() * (path.length / 2.0) - inset,
        ));
        // Which blocks are near the way is unpredictable, so they are sifted without a branch.
        let mut near = (blocks.iter().rev()).fold(0_u32, |bits, block| {
            bits << 1 | u32::from(way.boxes_touch(&block.shape()))
        });
        let mut candidates = ArrayVec::<Candidate, 4>::new();
        while let Some(block) = blocks.get(near.trailing_zeros() as usize) {
            near &= near - 1;
            let part = block.part();
            let pair = PartPair::new(&own, path.start, &part);
            match self.shape_encounter(pair, self.margins(&part.convex), path.length) {
                None => {}
                Some(Encounter::Stops(entry)) => {
                    (candidates.try_push(Candidate { block, entry })).or(Err(Doubt))?;
                }
                Some(_) => return Err(Doubt),
            }
        }
        let distances = candidates.iter().map(|it| it.entry.distance);
        (distances.reduce(f64::min))
            .map(|distance| self.exposed_face(mover, &candidates, distance))
            .transpose()
    }

    /// The hit at `distance`, if a slanted corner stops the mover alone, or else faces do.
    #[inline(always)]
    fn exposed_face(
        &self,
        mover: AxisAligned,
        candidates: &[Candidate],
        distance: f64,
    ) -> Result<PartHit, Doubt> {
        let (direction, place) = (self.path.direction, mover.center + self.path.at(distance));
        let tolerance = self.corner_size(&candidates[0].block.part().convex);
        // The ends of what a block shares with the mover, along x and along y.
        let shared = |block: &Block| {
            let (low, high) = (
                block.center - block.half_size,
                block.center + block.half_size,
            );
            [place - mover.core, place + mover.core].map(|end| end.max(low).min(high))
        };
        let hit = |block: &Block, normal, point| PartHit {
            distance,
            normal,
            point,
            parts: [0, block.index],
            collider: block.collider,
        };

        // By the axis of their normal: the block that bears most, and how much all bear.
        let (mut faces, mut borne) = ([None::<(&Block, f64)>; 2], DVec2::ZERO);
        let (mut touching, mut slanted) = (0, None);
        for &Candidate { block, entry } in candidates {
            let lead = entry.distance - distance;
            if -lead * entry.normal.dot(direction) > 2.0 * tolerance {
                continue;
            }
            touching += 1;
            let (slant, axis) = (entry.normal.abs(), usize::from(entry.normal.x == 0.0));
            let room = (mover.core + block.half_size - (block.center - place).abs())[1 - axis];
            if lead > self.tie_margin(distance) / 2.0 {
                return Err(Doubt);
            } else if slant.min_element() > SLANTED {
                slanted = Some(hit(block, entry.normal, shared(block)[0]));
            } else if slant.min_element() == 0.0 && room > 4.0 * tolerance {
                let [start, end] = shared(block);
                let share = (end - start)[1 - axis];
                borne[axis] += share;
                if faces[axis].is_none_or(|(_, most)| share > most + tolerance) {
                    faces[axis] = Some((block, share));
                }
            } else if mover.radius > 0.0 || room > tolerance / 4.0 {
                // Else it is a sharp corner, which any face that ties with it buries.
                return Err(Doubt);
            }
        }
        if let Some(slanted) = slanted {
            return (touching == 1).then_some(slanted).ok_or(Doubt);
        }

        // In a nook, the way out that turns the mover least runs along the face that it meets most squarely.
        let steepness = direction.y.abs() - direction.x.abs();
        let axis = match faces {
            [Some(_), Some(_)] if steepness.abs() < 1e-3 => return Err(Doubt),
            [Some(_), Some(_)] => usize::from(steepness > 0.0),
            [along_x, _] => usize::from(along_x.is_none()),
        };
        let (block, _) = faces[axis].ok_or(Doubt)?;
        let normal = DVec2::ZERO - DVec2::AXES[axis] * direction[axis].signum();
        let [start, end] = shared(block);
        let mut point = start.midpoint(end);
        if touching > 1 {
            let is_borne_whole = (borne[axis] - 2.0 * mover.core[1 - axis]).abs() <= tolerance;
            point = is_borne_whole.then_some(place).ok_or(Doubt)?;
        }
        point[axis] = block.center[axis] + block.half_size[axis] * normal[axis];
        Ok(hit(block, normal, point))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::composite::part::{Parts, Region, Search};
    use crate::geometry::composite::skin::Skin;
    use crate::geometry::composite::swept_aabb::Path;

    struct Blocks(Vec<Block>);

    impl Parts for Blocks {
        fn search<'s>(&'s self, _: Region, visit: Search<'_, 's>) {
            self.0.iter().for_each(|block| _ = visit(&block.part()));
        }
    }

    #[test]
    fn what_it_settles_is_what_the_general_steps_find() {
        let (rng, mut counts) = (&mut fastrand::Rng::with_seed(1), [0; 3]);
        for _ in 0..8000 {
            let cells = (0..16).filter(|_| rng.u8(..3) == 0).map(|index| Block {
                center: DVec2::new(f64::from(index % 4), f64::from(index / 4)) * 16.0 + 8.0,
                half_size: DVec2::splat(8.0),
                index,
                collider: 0,
            });
            let blocks = Blocks(cells.collect());
            let step = [2.0, 1e-3][rng.usize(..2)];
            let mut any =
                |most: f64| (DVec2::new(rng.f64(), rng.f64()) * most / step).round() * step;
            let (center, motions) = (any(64.0), [(); 4].map(|()| any(24.0) - 12.0));
            let shapes = [
                (6.0, 6.0, 0.0),
                (0.0, 0.0, 6.0),
                (0.0, 4.0, 4.0),
                (12.0, 2.0, 0.0),
            ];
            let (x, y, radius) = shapes[rng.usize(..4)];
            let core = DVec2::new(x, y);
            let mover = AxisAligned {
                center,
                core,
                radius,
            };
            if blocks.0.iter().any(|it| it.shape().overlaps(&mover)) {
                continue;
            }
            // Each move starts where the last has ended, so that many start in touch.
            let (own, mut start) = (Part::new(mover.convex(), 0), DVec2::ZERO);
            for motion in motions.into_iter().filter(|&it| it != DVec2::ZERO) {
                let cast = Cast {
                    path: Path::by(start, motion),
                    skin: Skin::of(&own.convex, 0.25),
                    is_ray: false,
                    magnitude: 80.0,
                    blocks: None,
                };
                let stop = cast.first_stop((&own, &blocks), f64::INFINITY);
                let general = stop.map(|stop| cast.resolve(stop, (&own, &blocks)));
                let case = (mover, cast.path, general);
                match (cast.among_blocks(mover, &blocks.0), general) {
                    (Err(Doubt), _) => counts[0] += 1,
                    (Ok(None), None) => counts[1] += 1,
                    (Ok(Some(a)), Some(b)) => {
                        assert!((a.distance - b.distance).abs() < 1e-9, "{a:?} {case:?}");
                        assert!(a.normal.abs_diff_eq(b.normal, 1e-9), "{a:?} {case:?}");
                        assert!(a.point.abs_diff_eq(b.point, 1e-3), "{a:?} {case:?}");
                        assert_eq!(a.parts, b.parts, "{a:?} {case:?}");
                        counts[2] += 1;
                    }
                    (Ok(quick), _) => panic!("{quick:?} {case:?}"),
                }
                start = cast
                    .path
                    .at(general.map_or(cast.path.length, |it| it.distance));
            }
        }
        let [doubts, misses, hits] = counts;
        assert!(
            misses > 2000 && hits > 2000 && doubts < hits / 4,
            "{counts:?}"
        );
    }
}
