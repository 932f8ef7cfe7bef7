//! The last stage, and the systems of [`CollisionSystems::Notify`](crate::CollisionSystems::Notify):
//! writes the messages, and then runs the observers.

use bevy::ecs::{event::EventKey, observer::CachedObservers, prelude::*};
use bevy::platform::time::Instant;
use hitbox_broadphase::Buffer;

use super::outbox::Outbox;
use super::threads;
use crate::compat::message_memory::MessageMemory;
use crate::events::{Hit, HitEnded, HitStarted};
use crate::history::{pair::Rank, table::Table};
use crate::settings::CollisionSettings;
use crate::stats::CollisionStats;

/// Fewer messages than this are written before a second thread would wake.
const MESSAGES_WORTH_THREADS: usize = 16_384;

/// A buffer of messages that took all at once would fit them exactly, and double at the next one more.
const MESSAGES_PER_BATCH: usize = 1024;

pub(crate) fn write_messages(
    mut outbox: ResMut<Outbox>,
    (mut ends, mut starts): (ResMut<Messages<HitEnded>>, ResMut<Messages<HitStarted>>),
    (settings, mut stats): (Res<CollisionSettings>, ResMut<CollisionStats>),
    mut memories: Local<[MessageMemory; 2]>,
) {
    let (start, [end_memory, start_memory]) = (Instant::now(), &mut *memories);
    outbox.written = outbox.unsent.take();
    let Some(changes) = &outbox.written else {
        return;
    };
    if settings.write_messages {
        let mut write_ends = || {
            write(&mut ends, changes.ends.len(), changes.end_at());
            end_memory.give_back(&mut ends);
        };
        let mut write_starts = || {
            write(&mut starts, changes.starts.len(), changes.start_at());
            start_memory.give_back(&mut starts);
        };
        let is_large = changes.ends.len() + changes.starts.len() >= MESSAGES_WORTH_THREADS;
        let executor = threads::executor(&settings).only_if(is_large);
        threads::join(executor, [&mut write_starts, &mut write_ends]);
    } else {
        end_memory.give_all_back(&mut ends);
        start_memory.give_all_back(&mut starts);
    }
    stats.notify_time = start.elapsed();
}

fn write<M: Message>(messages: &mut Messages<M>, len: usize, at: impl Fn(usize) -> M + Copy) {
    for first in (0..len).step_by(MESSAGES_PER_BATCH) {
        messages.extend((first..len.min(first + MESSAGES_PER_BATCH)).map(at));
    }
}

/// Observers need the whole world, and so the main thread. A game without them saves the trip there.
pub(crate) fn is_observed(world: &World) -> bool {
    let keys = [
        world.event_key::<HitEnded>(),
        world.event_key::<HitStarted>(),
        world.event_key::<Hit>(),
    ];
    (keys.into_iter().flatten()).any(|key| observers(world, key).is_some())
}

/// Runs the observers of the ends, then of the starts, then of every hit.
pub(crate) fn trigger_observers(world: &mut World, mut observed: Local<Vec<Rank>>) {
    // They hold both tables, so the events stay whole whatever an observer does to `Hits`.
    let Some(changes) = world.resource_mut::<Outbox>().written.take() else {
        return;
    };
    let (start, table) = (Instant::now(), &changes.current);
    trigger_each(world, changes.ends());
    trigger_each(world, changes.starts());
    list_observed_colliders(world, table, &mut observed);
    trigger_each(
        world,
        observed.iter().flat_map(|&rank| table.hits_in_time(rank)),
    );
    // An observer may have done anything to the world, even cleared it.
    if let Some(mut stats) = world.get_resource_mut::<CollisionStats>() {
        stats.notify_time += start.elapsed();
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

/// Lists the colliders that have an observer of [`Hit`], so that the others' hits cost nothing.
fn list_observed_colliders(world: &World, table: &Table, colliders: &mut Vec<Rank>) {
    colliders.reuse();
    let Some(observers) = world
        .event_key::<Hit>()
        .and_then(|key| observers(world, key))
    else {
        return;
    };
    let watched = observers.entity_observers();
    if observers.global_observers().is_empty() && watched.len() < table.colliders.len() {
        colliders.extend(
            watched
                .keys()
                .filter_map(|&entity| table.colliders.rank_of(entity)),
        );
    } else {
        colliders.extend((0..table.colliders.len() as u32).map(Rank));
    }
    colliders.sort_unstable_by_key(|&rank| table.colliders.places.of(rank));
}

/// The observers of one kind of event, if there are any.
fn observers(world: &World, key: EventKey) -> Option<&CachedObservers> {
    let observers = world.observers().try_get_observers(key)?;
    let is_empty =
        observers.global_observers().is_empty() && observers.entity_observers().is_empty();
    (!is_empty).then_some(observers)
}
