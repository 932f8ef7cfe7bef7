//! The members and the colliders of a space whose budget is spent, as a [pile](crate::pass::piles).

use bevy::ecs::system::Query;
use fearless_simd::Level;
use hitbox_broadphase::Executor;

use super::loader::Pair;
use super::roster::{Components, Roster};
use super::tester::Tester;
use crate::components::HitSpace;
use crate::pass::piles::budget::Budget;
use crate::pass::piles::{Body, BodyPair, Side, select};
use crate::space::{LinearQuadtree, to_aabb};

pub(super) struct Kept {
    /// Each with the place of its swarm in the roster, in order.
    pub hits: Vec<(usize, Pair)>,
    pub is_shedding: bool,
    pub tests: usize,
}

#[cold]
pub(super) fn search(
    (space, budget): (HitSpace, &Budget),
    (roster, swarms): (&Roster, &Query<Components>),
    (tree, simd): (&LinearQuadtree, Level),
    executor: &dyn Executor,
) -> Kept {
    let contexts: Vec<_> = (roster.entries.iter())
        .map(|entry| roster.context(entry, swarms, (tree, simd)))
        .collect();
    let mut ids: Vec<_> = tree.space(space).ids().collect();
    ids.sort_by_cached_key(|&id| tree.proxies.order(id));
    let mut bodies: Vec<_> = ids
        .iter()
        .map(|&id| Body::of(tree, id, Side::Passive))
        .collect();
    let mut members = Vec::new();
    for (place, context) in contexts
        .iter()
        .enumerate()
        .filter(|it| it.1.space.id() == space.for_index())
    {
        for member in 0..context.swarm.numbered_len() as u32 {
            if let Ok(((_, motion), bounds)) = context.member(member) {
                let labels = (context.layers, context.owner, Side::Members);
                bodies.push(Body::new(to_aabb(bounds), motion.travel, labels));
                members.push((place, member));
            }
        }
    }

    let to_pair = |&[a, b]: &BodyPair| {
        let ((place, member), other) = (
            members[a.max(b) as usize - ids.len()],
            ids[a.min(b) as usize],
        );
        (place, Pair { member, other })
    };
    let new_test = || {
        let (mut tester, mut batch, contexts) = (Tester::default(), Vec::new(), &contexts);
        move |pairs: &[BodyPair]| {
            let of_one_swarm = pairs.chunk_by(|a, b| to_pair(a).0 == to_pair(b).0);
            of_one_swarm.rev().fold(0_u64, |hits, pairs| {
                batch.clear();
                batch.extend(pairs.iter().map(|pair| to_pair(pair).1));
                hits.unbounded_shl(pairs.len() as u32)
                    | tester.hits(&contexts[to_pair(&pairs[0]).0], &batch)
            })
        }
    };
    let mut selection = select(&bodies, budget, Vec::new, new_test, executor);
    selection
        .kept
        .sort_unstable_by_key(|&[a, b]| (a.max(b), a.min(b)));
    Kept {
        hits: selection.kept.iter().map(to_pair).collect(),
        is_shedding: selection.is_shedding,
        tests: selection.tests,
    }
}
