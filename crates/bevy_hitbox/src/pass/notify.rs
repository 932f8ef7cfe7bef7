//! The systems of [`CollisionSystems::Notify`](crate::CollisionSystems::Notify).

use bevy::ecs::{event::EventKey, observer::CachedObservers, prelude::*};
use bevy::platform::time::Instant;
use hitbox_broadphase::Buffer;

use super::diff::Changes;
use super::threads;
use crate::compat::message_memory::MessageMemory;
use crate::history::Table;
use crate::{CollisionSettings, CollisionStats, Hit, HitEnded, HitStarted};

/// Fewer messages than this are written before a second thread would wake.
const MESSAGES_WORTH_THREADS: usize = 16_384;

/// The changes of the last pass.
#[derive(Resource, Default)]
pub(crate) struct Outbox {
    /// Taken out while observers run.
    changes: Option<Changes>,
    /// A game may pause one system set and not the next. No event may then be sent twice.
    is_due: bool,
}

impl Outbox {
    pub(super) fn refill(&mut self) -> &mut Changes {
        self.is_due = true;
        self.changes.get_or_insert_default()
    }
}

pub(crate) fn write_messages(
    outbox: Res<Outbox>,
    settings: Res<CollisionSettings>,
    (mut ends, mut end_memory): (ResMut<Messages<HitEnded>>, Local<MessageMemory>),
    (mut starts, mut start_memory): (ResMut<Messages<HitStarted>>, Local<MessageMemory>),
    mut stats: ResMut<CollisionStats>,
) {
    let Some(changes) = outbox.changes.as_ref().filter(|_| outbox.is_due) else {
        return;
    };
    let start = Instant::now();
    let mut write_ends = || {
        changes.ends().for_each(|batch| ends.extend(batch));
        end_memory.give_back(&mut ends);
    };
    let mut write_starts = || {
        starts.extend(changes.timed_starts());
        changes
            .untimed_starts()
            .for_each(|batch| starts.extend(batch));
        start_memory.give_back(&mut starts);
    };
    let tasks: [&mut (dyn FnMut() + Send); 2] = [&mut write_starts, &mut write_ends];
    let is_large = changes.end_count() + changes.start_count() >= MESSAGES_WORTH_THREADS;
    threads::executor(&settings)
        .only_if(is_large)
        .for_each(tasks.into_iter(), |write| write());
    stats.notify_time = start.elapsed();
}

/// Runs the observers of the ends, then of the starts, then of every hit.
pub(crate) fn trigger_observers(world: &mut World, mut observed: Local<Vec<u32>>) {
    let start = Instant::now();
    let due =
        |outbox: &mut Outbox| core::mem::take(&mut outbox.is_due).then(|| outbox.changes.take())?;
    let Some(changes) = world
        .get_resource_mut()
        .and_then(|mut outbox| due(&mut outbox))
    else {
        return;
    };
    trigger_each(world, changes.ends().flatten());
    trigger_each(
        world,
        changes
            .timed_starts()
            .chain(changes.untimed_starts().flatten()),
    );
    list_observed_members(world, changes.table(), &mut observed);
    trigger_each(
        world,
        observed
            .iter()
            .flat_map(|&member| changes.table().hits_of(member)),
    );

    // An observer may have done anything to the world, even cleared it.
    if let Some(mut outbox) = world.get_resource_mut::<Outbox>() {
        outbox.changes = Some(changes);
    }
    if let Some(mut stats) = world.get_resource_mut::<CollisionStats>() {
        stats.notify_time = stats.notify_time.saturating_add(start.elapsed());
    }
}

/// Triggers the events that are observed, and applies the commands of each before the next.
fn trigger_each<E>(world: &mut World, events: impl Iterator<Item = E>)
where
    E: EntityEvent + for<'a> Event<Trigger<'a>: Default>,
{
    let Some(key) = world
        .event_key::<E>()
        .filter(|&key| observers(world, key).is_some())
    else {
        return;
    };
    for event in events {
        let Some(observers) = observers(world, key) else {
            return;
        };
        if !observers.global_observers().is_empty()
            || observers
                .entity_observers()
                .contains_key(&event.event_target())
        {
            world.trigger(event);
            world.flush();
        }
    }
}

/// Lists the members that have an observer of [`Hit`], so that the others' hits cost nothing.
fn list_observed_members(world: &World, table: &Table, members: &mut Vec<u32>) {
    members.reuse();
    let Some(observers) = world
        .event_key::<Hit>()
        .and_then(|key| observers(world, key))
    else {
        return;
    };
    let watched = observers.entity_observers();
    if observers.global_observers().is_empty() && watched.len() < table.members.len() {
        members.extend(
            watched
                .keys()
                .filter_map(|&entity| table.member_number(entity)),
        );
        members.sort_unstable();
    } else {
        members.extend(0..table.members.len() as u32);
    }
}

/// The observers of one kind of event, if there are any.
fn observers(world: &World, key: EventKey) -> Option<&CachedObservers> {
    let observers = world.observers().try_get_observers(key)?;
    let is_empty =
        observers.global_observers().is_empty() && observers.entity_observers().is_empty();
    (!is_empty).then_some(observers)
}
