//! Hands the pairs of a rounded box that has turned and one that has not to the vector kernel.

use fearless_simd::{Level, dispatch};
use hitbox_broadphase::BoxId;

use crate::bits::ones;
use crate::geometry::cast::sweep::Impact;
use crate::geometry::simd::lanes::LANES;
use crate::geometry::turning::boxes::{Swing, Swings};
use crate::space::proxies::Proxies;

/// Reports those of the `chosen` pairs that it can settle, each with the impact that its first sees.
#[inline(never)]
pub(super) fn sweep_swings(
    (proxies, simd): (&Proxies, Level),
    pairs: &[[BoxId; 2]],
    chosen: u64,
    report: &mut impl FnMut(usize, Option<Impact>),
) {
    let mut queues = [false, true].map(Queue::new);
    for number in ones(chosen) {
        if let Some((swing, is_swapped)) = swing_of(proxies, pairs[number]) {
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
}

/// The swing, and whether its blade is the second of the `pair`.
#[inline(always)]
fn swing_of(proxies: &Proxies, pair: [BoxId; 2]) -> Option<(Swing, bool)> {
    // Which of the two has turned is unpredictable, so it makes an index and no branch.
    let is_swapped = proxies.turn(pair[0]).is_none();
    let [blade, target] = [is_swapped, !is_swapped].map(|it| pair[usize::from(it)]);
    let side = |id| Some((proxies.packed_shape(id).rounded_box()?, proxies.travel(id)));
    let swing = Swing {
        turn: proxies.turn(blade)?,
        blade: side(blade)?,
        target: side(target)?,
    };
    (proxies.turn(target).is_none()).then_some((swing, is_swapped))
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
