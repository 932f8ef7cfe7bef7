//! Whether twins found what they should of each other's results.

use super::game::Game;
use crate::pair::Pair;

/// How far the distances along two rays may differ.
const RAY_SLACK: f32 = 0.01;

/// How a variant's hits relate to its twin's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agreement {
    /// The same hits and ray results, and both overflow or neither does.
    Same,
    /// That, and the same events in the same order.
    SameEvents,
    /// The poses are worked out in different ways, so shapes that barely touch may differ.
    SameButForRounding,
    /// The rays are followed in different ways, so one in a thousand may graze a corner in only
    /// one of the twins.
    SameButForGrazes,
    /// The twin takes a round shot for a box, and moves it along one axis at a time. So one in five may
    /// first bounce in another frame, at a corner.
    SameButForCorners,
    /// It has all of the twin's hits, but for rounding.
    More,
    /// The twin has all of its hits.
    Fewer,
    /// The shapes differ, but are sized to make about as many hits.
    AboutAsMany,
    /// Only the cost is comparable.
    Unrelated,
}

impl Agreement {
    pub fn check(self, own: &Game, twin: &Game) -> Result<(), String> {
        // Listing the pairs of a pile would take longer than its passes.
        if self == Self::Unrelated {
            return Ok(());
        }
        self.compare_pairs(&own.pairs(), &twin.pairs())?;
        let grazes = match self {
            Self::SameEvents if own.events() != twin.events() => {
                return Err(String::from(
                    "has other events than its twin, or another order",
                ));
            }
            Self::Same | Self::SameEvents => 0,
            Self::SameButForGrazes => twin.answers().rays.len().div_ceil(1000),
            Self::SameButForCorners => twin.answers().rays.len().div_ceil(5),
            _ => return Ok(()),
        };
        if own.stats().overflowed != twin.stats().overflowed {
            return Err(String::from("only one of the twins overflows"));
        }
        compare_rays(&own.answers().rays, &twin.answers().rays, grazes)
    }

    /// Both lists are sorted.
    pub fn compare_pairs(self, own: &[Pair], twin: &[Pair]) -> Result<(), String> {
        let shared = own.iter().filter(|pair| twin.binary_search(pair).is_ok());
        let shared = shared.count();
        let (missing, extra) = (twin.len() - shared, own.len() - shared);
        let rounding = 2 + twin.len() / 100;
        let agree = match self {
            Self::Same | Self::SameEvents | Self::SameButForGrazes | Self::SameButForCorners => {
                missing + extra == 0
            }
            Self::SameButForRounding => missing + extra <= rounding,
            Self::More => missing <= rounding,
            Self::Fewer => extra == 0,
            // A quarter, and five standard deviations for when the hits are few.
            Self::AboutAsMany => {
                missing.abs_diff(extra) <= twin.len() / 4 + 5 * (missing + extra).isqrt()
            }
            Self::Unrelated => true,
        };
        agree.then_some(()).ok_or_else(|| {
            let pairs = twin.len();
            format!("misses {missing} of its twin's {pairs} pairs, and finds {extra} others")
        })
    }
}

/// Fails if more than `grazes` rays differ.
pub fn compare_rays(
    own: &[Option<f32>],
    twin: &[Option<f32>],
    grazes: usize,
) -> Result<(), String> {
    let differ = |(own, twin): &(&Option<f32>, &Option<f32>)| match (own, twin) {
        (Some(own), Some(twin)) => (own - twin).abs() > RAY_SLACK,
        _ => own != twin,
    };
    match own.iter().zip(twin).filter(differ).nth(grazes) {
        Some((own, twin)) => Err(format!("a ray ends at {own:?}, and its twin's at {twin:?}")),
        None => Ok(()),
    }
}
