//! kiddo, with one immutable tree for each faction.

use hitbox_scenes::Role;
use kiddo::{Eytzinger, KdTree, SquaredEuclidean, VecOfArenas};

use super::factions::Factions;
use crate::{
    contender::Contender,
    measure::race::settings::{Entry, Series, Setting},
};

/// `ImmutableKdTree`, with a choice of bucket size.
type Tree<const BUCKET: usize> =
    KdTree<f32, u32, Eytzinger, VecOfArenas<f32, u32, 2, BUCKET>, 2, BUCKET>;

/// How the nearest enemies are asked for.
#[derive(Clone, Copy, Debug)]
enum Search {
    /// `query`, once for each actor.
    OneByOne,
    /// `query_tree`, once for each faction.
    TreeAgainstTree,
}

pub fn entry(roles: &[Role]) -> Entry<'_> {
    let buckets = |search| {
        let settings = [setting::<8>, setting::<16>, setting::<32>, setting::<64>];
        Series::new(settings.map(|setting| setting(roles, search)), 2)
    };
    let searches = [Search::OneByOne, Search::TreeAgainstTree];
    Entry::new(Contender::Kiddo, searches.map(buckets))
}

fn setting<const BUCKET: usize>(roles: &[Role], search: Search) -> Setting<'_> {
    Setting::new(format!("{search:?}, buckets of {BUCKET}"), move || {
        let mut factions = Factions::default();
        move |boxes, pairs| {
            factions.refill(boxes, roles);
            let trees = factions.0.each_ref().map(|faction| {
                Tree::<BUCKET>::new_from_entries(faction).expect("the centers are finite")
            });
            for (own, enemy) in [(0, 1), (1, 0)] {
                match search {
                    Search::OneByOne => {
                        pairs.extend(factions.0[own].iter().map(|(actor, from)| {
                            let query = trees[enemy].query(from);
                            [
                                *actor,
                                query.nearest_one::<SquaredEuclidean<f32>>().execute().item,
                            ]
                        }))
                    }
                    Search::TreeAgainstTree => {
                        let query = trees[own].query_tree(&trees[enemy]);
                        let found = query.nearest_one::<SquaredEuclidean<f32>>().execute();
                        pairs.extend(found.iter().map(|pair| [pair.left_item, pair.right_item]));
                    }
                }
            }
        }
    })
}
