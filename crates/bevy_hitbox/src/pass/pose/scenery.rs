//! Keeps the proxies of the static colliders from pass to pass.
//!
//! Most are *settled*, in a tree that stays. One that changes leaves it for the few *recent* ones,
//! which are posed anew whenever one of them changes. All settle again once that has cost as much
//! as a rebuild.

use bevy::ecs::{prelude::*, system::SystemParam};
use hitbox_broadphase::{BoxId, Buffer, Partition};

use super::fill::Filler;
use super::rows::{Components, Rows, tables};
use super::scenery_watch::SceneryWatch;
use crate::components::StaticCollider;

/// All is rebuilt at once if more than one in this many would be recent.
const SETTLED_PER_RECENT: usize = 8;

#[derive(SystemParam)]
pub(super) struct Scenery<'w, 's> {
    colliders: Query<'w, 's, Components, With<StaticCollider>>,
    watch: SceneryWatch<'w, 's>,
    edits: ResMut<'w, Edits>,
}

#[derive(Resource, Default)]
pub(super) struct Edits {
    /// Settled proxies that are out of date.
    outdated: Vec<BoxId>,
    /// The colliders that are to be recent.
    recent: Vec<Entity>,
    /// How many recent ones have been posed again for another's sake, since all settled.
    needless_poses: usize,
}

impl Scenery<'_, '_> {
    pub fn update(&mut self, filler: &mut Filler) {
        self.watch.look(filler.hierarchy, filler.spaces);
        // A tree that was put in place of ours holds no scenery yet.
        let has_scenery = core::mem::replace(&mut filler.tree.has_scenery, true);
        let changed_recent = match has_scenery.then(|| self.find_edits(filler)).flatten() {
            Some(changed_recent) => {
                for &id in &self.edits.outdated {
                    filler.tree.remove_settled(id);
                }
                changed_recent
            }
            None => self.settle(filler),
        };
        if changed_recent {
            let row_of = |&entity| self.colliders.get(entity).ok().map(Rows::single);
            filler.fill(Partition::Recent, || {
                self.edits.recent.iter().filter_map(row_of)
            });
        }
    }

    /// Returns whether the recent colliders must be posed again, or `None` if a rebuild pays.
    fn find_edits(&mut self, filler: &mut Filler) -> Option<bool> {
        let Edits {
            outdated,
            recent,
            needless_poses,
        } = &mut *self.edits;
        let sets = &filler.tree.proxies.sets;
        let [settled, was_recent] =
            [Partition::Settled, Partition::Recent].map(|it| &sets[it as usize]);
        let (slots, vacancies) = (settled.entities.len(), settled.vacancies);
        // A sweep differs in every pass.
        let (mut changed, recent_len) = (was_recent.motions.len(), was_recent.entities.len());
        outdated.reuse();
        recent.reuse();

        for &entity in self.watch.suspects() {
            let rows = self.colliders.get(entity).ok().map(Rows::single);
            match filler.tree.proxies.find(entity) {
                Some(id) if id.partition() == Partition::Recent => {
                    changed += 1;
                    continue;
                }
                Some(id) if id.partition() == Partition::Settled => {
                    if rows.is_some_and(|rows| is_up_to_date(id, &rows, filler)) {
                        continue;
                    }
                    outdated.push(id);
                }
                _ => {}
            }
            recent.extend(rows.map(|_| entity));
            if recent.len() + recent_len > slots / SETTLED_PER_RECENT
                || outdated.len() + vacancies > slots / 2
            {
                return None;
            }
        }
        if changed == 0 && recent.is_empty() {
            return Some(false);
        }
        *needless_poses += recent_len.saturating_sub(changed);
        recent.extend(&filler.tree.proxies.sets[Partition::Recent as usize].entities);
        (*needless_poses <= slots).then_some(true)
    }

    /// Settles all but the swept. Returns whether the recent colliders must be posed again.
    fn settle(&mut self, filler: &mut Filler) -> bool {
        let with_sweep =
            |is_swept| tables(&self.colliders).filter(move |rows| rows.swept.is_some() == is_swept);
        filler.fill(Partition::Settled, || with_sweep(false));
        self.edits.needless_poses = 0;
        self.edits.recent.clear();
        with_sweep(true).for_each(|rows| self.edits.recent.extend(rows.entities()));
        true
    }
}

/// Whether a settled proxy is what the only one of the `rows` would make.
fn is_up_to_date(id: BoxId, rows: &Rows, filler: &mut Filler) -> bool {
    let (proxies, known) = (&filler.tree.proxies, filler.tree.snapshot(id));
    let posed = filler.workers[0].shape(filler.hierarchy, &proxies.set_of(id).cache, rows, 0);
    rows.swept.is_none()
        && rows.owner(0) == known.owner
        && rows
            .layers
            .map_or_else(Default::default, |layers| layers[0])
            == known.layers
        && rows.keys.map(|keys| keys[0]) == proxies.set_of(id).key(id.slot())
        && !rows.colliders[0].restart_request().is_raised()
        && rows.space(0, filler.spaces, &mut filler.workers[0].spaces) == known.space
        && filler.workers[0].one_way(filler.hierarchy, rows, 0) == proxies.one_way(id)
        && posed.is_ok_and(|(shape, _)| shape == *proxies.packed_shape(id))
}
