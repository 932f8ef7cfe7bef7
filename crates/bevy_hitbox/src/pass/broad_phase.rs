//! The second stage: streams the pairs of overlapping boxes to the narrow phase, space by space. One
//! that turns out to hold a pile is searched again as [such](super::piles).

use core::ops::ControlFlow;

use bevy::ecs::{entity::Entity, resource::Resource};
use fearless_simd::Level;
use hitbox_broadphase::{BoxId, Buffer, Executor, PairSearch, Space, SpaceId};

use super::narrow_phase::{Tester, overlaps::Overlaps};
use super::piles::budget::{Bound, Budget};
use super::piles::{self, BodyPair};
use super::threads;
use crate::history::table::Table;
use crate::settings::CollisionSettings;
use crate::space::LinearQuadtree;
use crate::space::proxies::numbering::Numbering;

/// How many of a pile's hits a thread tests at a time.
const PAIRS_PER_TASK: usize = 4096;

/// Fewer deferred impacts than this are worked out before a second thread would wake.
const IMPACTS_WORTH_THREADS: usize = 256;

#[derive(Resource, Default)]
pub(crate) struct Search {
    pairs: PairSearch,
    /// Whether the colliders have been posed since that was prepared.
    pub(super) is_outdated: bool,
    /// By space.
    budgets: Vec<Budget>,
    /// By thread.
    pub(super) found: Vec<Overlaps>,
}

#[derive(Default)]
pub(super) struct Summary {
    pub candidate_pairs: usize,
    pub is_shedding: bool,
    /// The pairs of the last pass that a pile has no room for.
    pub shed: Vec<[Entity; 2]>,
}

/// What a pass is working with.
#[derive(Clone, Copy)]
struct Context<'a> {
    tree: &'a LinearQuadtree,
    simd: Level,
    executor: &'a dyn Executor,
}

impl Search {
    /// Builds what the search needs, unless it is built.
    pub(super) fn prepare(&mut self, tree: &LinearQuadtree, settings: &CollisionSettings) {
        if core::mem::take(&mut self.is_outdated) {
            (self.pairs).prepare(&tree.index, settings.method(), threads::executor(settings));
        }
    }

    /// Refills what was [`found`](Self::found).
    pub(super) fn run(
        &mut self,
        tree: &LinearQuadtree,
        settings: &CollisionSettings,
        last: &Table,
    ) -> Summary {
        let (simd, executor) = (settings.simd(), threads::executor(settings));
        let context = Context {
            tree,
            simd,
            executor,
        };
        // A refresh for queries may have come since the rebuild.
        self.prepare(tree, settings);
        self.found
            .resize_with(executor.threads(), Overlaps::default);
        (self.found.iter_mut()).for_each(|found| found.clear(Numbering::of(&tree.proxies)));
        self.budgets.reuse();
        let budget = |space: Space| Budget::new(Bound::new(settings.max_hits, space.len()));
        self.budgets.extend(tree.index.spaces().map(budget));

        let budgets = &self.budgets;
        let sinks = self.found.iter_mut().map(|found| {
            let mut tester = None;
            move |space: Space<'_>, pairs: &[[BoxId; 2]]| -> ControlFlow<()> {
                let tester = tester.get_or_insert_with(|| Tester::new(tree, simd));
                budgets[space.position()].spend(tester.test(pairs, found))
            }
        });
        self.pairs.run(&tree.index, executor, sinks);

        let mut summary = Summary {
            candidate_pairs: budgets.iter().map(Budget::pairs).sum(),
            ..Summary::default()
        };
        let piled = self.spaces_with_piles(tree);
        if !piled.is_empty() {
            self.search_again(context, &piled, last, &mut summary);
        }
        let deferred: usize = self.found.iter().map(|it| it.deferred.len()).sum();
        if deferred > 0 {
            let finish = |found| Tester::new(tree, simd).finish(found);
            (executor.only_if(deferred >= IMPACTS_WORTH_THREADS))
                .for_each(self.found.iter_mut(), finish);
        }
        summary
    }

    /// In rising order. A space that has too many hits, and was searched to its end, may only be large.
    fn spaces_with_piles(&self, tree: &LinearQuadtree) -> Vec<SpaceId> {
        let spaces = || tree.index.spaces().zip(&self.budgets);
        let spent = spaces().filter(|(_, budget)| budget.is_spent());
        let mut piled: Vec<_> = spent.map(|(space, _)| space.id()).collect();
        if self
            .budgets
            .iter()
            .any(|it| it.has_too_many_hits() && !it.is_spent())
        {
            let numbering = Numbering::of(&tree.proxies);
            let pairs = || self.found.iter().flat_map(|found| &found.pairs);
            let mut degrees = vec![0_u8; numbering.len()];
            for number in pairs().flat_map(|pair| pair.ranks()) {
                degrees[number.index()] = degrees[number.index()].saturating_add(1);
            }
            let is_crowded = |number: usize| usize::from(degrees[number]) >= Bound::LEAST_CROWD;
            for &pair in pairs().filter(|it| it.ranks().iter().all(|it| is_crowded(it.index()))) {
                let space = tree
                    .index
                    .space(tree.space_of(Overlaps::ids_of(numbering, pair)[0]));
                if piled.last() != Some(&space.id())
                    && self.budgets[space.position()].has_too_many_hits()
                {
                    piled.push(space.id());
                }
            }
            piled.sort_unstable();
            piled.dedup();
        }
        piled
    }

    #[cold]
    fn search_again(
        &mut self,
        context: Context,
        piled: &[SpaceId],
        last: &Table,
        summary: &mut Summary,
    ) {
        let (tree, numbering) = (context.tree, Numbering::of(&context.tree.proxies));
        let place_of = |id| piled.binary_search(&tree.space_of(id)).ok();
        (self.found.iter_mut()).for_each(|found| found.retain(|id| place_of(id).is_none()));

        let ids: Vec<_> = last
            .colliders
            .iter()
            .map(|it| tree.proxies.find(it.entity))
            .collect();
        let mut last_hits = vec![Vec::new(); piled.len()];
        for pair in last.pairs.iter().filter(|pair| pair.directions() != 0) {
            if let [Some(a), Some(b)] = pair.ranks().map(|rank| ids[rank.index()])
                && tree.can_pair([a, b])
                && let Some(place) = place_of(a)
            {
                last_hits[place].push([a, b]);
            }
        }

        let mut numbers = vec![0; numbering.len()];
        for (&space, last_hits) in piled.iter().zip(last_hits) {
            let space = tree.index.space(space);
            let mut ids: Vec<_> = space.ids().collect();
            ids.sort_by_cached_key(|&id| tree.proxies.order(id));
            (0..)
                .zip(&ids)
                .for_each(|(number, &id)| numbers[numbering.number(id).index()] = number);
            let to_bodies = |pair: [BoxId; 2]| pair.map(|id| numbers[numbering.number(id).index()]);
            let last_hits = || last_hits.into_iter().map(to_bodies).collect();
            let budget = &self.budgets[space.position()];
            summary.candidate_pairs -= budget.pairs();
            search_pile(context, (&ids, budget), last_hits, &mut self.found, summary);
        }
    }
}

/// The `ids` are those of one space, in the order of events.
fn search_pile(
    context: Context,
    (ids, budget): (&[BoxId], &Budget),
    last_hits: impl FnOnce() -> Vec<BodyPair>,
    found: &mut [Overlaps],
    summary: &mut Summary,
) {
    let Context { tree, simd, .. } = context;
    let to_ids = |pair: &BodyPair| pair.map(|number| ids[number as usize]);
    let side = |id: BoxId| {
        if id.partition().is_static() {
            piles::Side::Passive
        } else {
            piles::Side::Any
        }
    };
    let bodies: Vec<_> = ids
        .iter()
        .map(|&id| piles::Body::of(tree, id, side(id)))
        .collect();
    let new_test = || {
        let (mut tester, mut batch) = (Tester::new(tree, simd), Vec::new());
        move |pairs: &[BodyPair]| {
            batch.clear();
            batch.extend(pairs.iter().map(to_ids));
            tester.hits(&batch)
        }
    };
    let selection = piles::select(&bodies, budget, last_hits, new_test, context.executor);

    let kept: Vec<_> = selection.kept.iter().map(to_ids).collect();
    (context.executor).for_each_with(found, kept.chunks(PAIRS_PER_TASK), |found, pairs| {
        Tester::new(tree, simd).test(pairs, found);
    });
    let entities = |pair| to_ids(pair).map(|id| tree.proxies.entity(id));
    summary.shed.extend(selection.shed.iter().map(entities));
    summary.candidate_pairs += selection.tests;
    summary.is_shedding |= selection.is_shedding;
}
