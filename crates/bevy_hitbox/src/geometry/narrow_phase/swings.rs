//! Hands the pairs of a rounded box that has turned and one that has not to the vector kernel.

use fearless_simd::{Level, dispatch};

use crate::geometry::cast::sweep::Impact;
use crate::geometry::simd::lanes::LANES;
use crate::geometry::turning::Operand;
use crate::geometry::turning::boxes::{Swing, Swings};
use crate::geometry::world_shape::WorldShape;

/// Reports those of the numbered `pairs` that it can settle, each with the impact that its first sees,
/// and returns them.
#[inline(never)]
pub(super) fn sweep_swings<'a>(
    simd: Level,
    pairs: impl Iterator<Item = (usize, [Operand<'a>; 2])>,
    report: &mut impl FnMut(usize, Option<Impact>),
) -> u64 {
    let (mut queues, mut settled) = ([false, true].map(Queue::new), 0);
    let report = &mut |number: usize, impact| {
        settled |= 1 << number;
        report(number, impact);
    };
    for (number, operands) in pairs {
        if let Some((swing, is_swapped)) = swing_of(&operands) {
            let queue = &mut queues[usize::from(swing.target.0.has_core())];
            queue.sources[queue.swings.len()] = (number, is_swapped);
            queue.swings.push(swing);
            if queue.swings.len() == LANES {
                queue.flush(simd, report);
            }
        }
    }
    for queue in queues.iter_mut().filter(|queue| queue.swings.len() > 0) {
        queue.flush(simd, report);
    }
    settled
}

/// The swing, and whether its blade is the second of the `operands`.
#[inline(always)]
fn swing_of(operands: &[Operand; 2]) -> Option<(Swing, bool)> {
    // Which of the two has turned is unpredictable, so it makes an index and no branch.
    let is_swapped = operands[0].1.turn.is_none();
    let [blade, target] = [is_swapped, !is_swapped].map(|it| &operands[usize::from(it)]);
    let side = |(shape, motion): &Operand| match *shape {
        WorldShape::RoundedBox(rounded_box) => Some((rounded_box, motion.travel)),
        _ => None,
    };
    let swing = Swing {
        turn: blade.1.turn?,
        blade: side(blade)?,
        target: side(target)?,
    };
    target.1.turn.is_none().then_some((swing, is_swapped))
}

/// Swings that wait for a vector to fill up.
struct Queue {
    swings: Swings,
    /// By lane: the pair's number, and whether it was swapped.
    sources: [(usize, bool); LANES],
    /// Circles and points have none, and take a quarter of the work.
    targets_have_cores: bool,
}

impl Queue {
    fn new(targets_have_cores: bool) -> Self {
        Self {
            swings: Swings::default(),
            sources: Default::default(),
            targets_have_cores,
        }
    }

    fn flush(&mut self, level: Level, report: &mut impl FnMut(usize, Option<Impact>)) {
        let (swings, sources) = (&mut self.swings, &self.sources);
        let report = |lane: usize, impact: Option<Impact>| {
            let (number, is_swapped) = sources[lane];
            report(number, impact.map(|it| it.flipped_if(is_swapped)));
        };
        if self.targets_have_cores {
            dispatch!(level, simd => swings.sweep::<_, 4>(simd, report));
        } else {
            dispatch!(level, simd => swings.sweep::<_, 2>(simd, report));
        }
    }
}
