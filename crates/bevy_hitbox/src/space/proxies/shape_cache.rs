//! Prepares each distinct shared shape once, and keeps it while some collider has it.
//!
//! An outline is looked up by its points, and a composite by its address. That needs no change
//! detection, which rollback defeats, and lets any number of equal bullets share one.

use core::hash::{BuildHasher, Hash, Hasher};
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bevy::platform::collections::HashTable;
use bevy::platform::hash::FixedHasher;
use hitbox_broadphase::Buffer;

use crate::shape::composite::{PreparedShape, Shared};
use crate::shape::outline::point_bits;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ShapeId(pub u32);

#[derive(Default)]
struct Entry {
    prepared: PreparedShape,
    hash: u64,
    /// Whether a lookup has found it since all were [unmarked](ShapeCache::unmark).
    is_marked: AtomicBool,
    /// How many proxies have it, if they have been counted.
    users: u32,
}

#[derive(Default)]
pub(crate) struct ShapeCache {
    /// By id.
    entries: Vec<Option<Box<Entry>>>,
    by_content: HashTable<ShapeId>,
    are_users_counted: bool,
    /// How many shapes it has prepared in all.
    #[cfg(test)]
    pub preparations: usize,
}

impl ShapeCache {
    pub fn len(&self) -> usize {
        self.by_content.len()
    }

    #[inline(always)]
    pub fn get(&self, id: ShapeId) -> Shared<'_> {
        let entry = self
            .entry(id)
            .expect("a shape is kept while a proxy has it");
        entry.prepared.get()
    }

    #[inline(always)]
    fn entry(&self, id: ShapeId) -> Option<&Entry> {
        self.entries.get(id.0 as usize)?.as_deref()
    }

    /// Finds an equal shape, and marks it as in use. A right `guess` saves hashing.
    #[inline(always)]
    pub fn find(&self, shape: &Shared, guesses: [ShapeId; 2]) -> Option<(ShapeId, &PreparedShape)> {
        let equal = |id| Some((id, self.entry(id).filter(|it| it.prepared.is_of(shape))?));
        let (id, entry) = (equal(guesses[0]).or_else(|| equal(guesses[1])))
            .or_else(|| equal(self.look_up(shape)?))?;
        // Threads would fight over the line if each wrote to it.
        if !entry.is_marked.load(Relaxed) {
            entry.is_marked.store(true, Relaxed);
        }
        Some((id, &entry.prepared))
    }

    #[inline(never)]
    fn look_up(&self, shape: &Shared) -> Option<ShapeId> {
        let is_equal = |&id: &_| self.entry(id).is_some_and(|it| it.prepared.is_of(shape));
        self.by_content.find(hash_of(shape), is_equal).copied()
    }

    /// Call it before all proxies are made anew.
    pub fn unmark(&mut self) {
        self.are_users_counted = false;
        for entry in self.entries.iter_mut().flatten() {
            (entry.is_marked, entry.users) = (false.into(), 0);
        }
    }

    /// Notes that one of the proxies is gone, and drops its shape if it was the last to have that.
    /// `all` are the shapes of all, with that one.
    pub fn release(&mut self, id: ShapeId, all: impl Iterator<Item = ShapeId>) {
        if !core::mem::replace(&mut self.are_users_counted, true) {
            all.for_each(|id| *self.users(id) += 1);
        }
        *self.users(id) -= 1;
        if *self.users(id) == 0 {
            self.take(id.0 as usize);
        }
    }

    fn users(&mut self, id: ShapeId) -> &mut u32 {
        let entry = self.entries[id.0 as usize].as_mut();
        &mut entry.expect("a shape is kept while a proxy has it").users
    }

    /// Mark and sweep: drops what no lookup has found, and prepares the
    /// `missing` shapes in its memory. So an outline that changes in every pass allocates nothing.
    pub fn sweep_and_add<'a>(&mut self, missing: impl Iterator<Item = Shared<'a>>) {
        let mut free = 0;
        for shape in missing {
            if self.find(&shape, Default::default()).is_some() {
                continue;
            }
            while self.is_marked(free) {
                free += 1;
            }
            let mut entry = self.take(free).unwrap_or_default();
            entry.prepared.rebuild(shape);
            (entry.hash, entry.is_marked) = (hash_of(&shape), true.into());
            self.put(free, entry);
        }
        for number in 0..self.entries.len() {
            if !self.is_marked(number) {
                self.take(number);
            }
        }
        let last = self.entries.iter().rposition(Option::is_some);
        self.entries.fit(last.map_or(0, |last| last + 1));
        let roomy = 4 * self.by_content.len() + 64;
        if self.by_content.capacity() > 2 * roomy {
            (self.by_content).shrink_to(roomy, |&id| stored_hash(&self.entries, id));
        }
    }

    fn is_marked(&self, number: usize) -> bool {
        (self.entry(ShapeId(number as u32))).is_some_and(|entry| entry.is_marked.load(Relaxed))
    }

    fn take(&mut self, number: usize) -> Option<Box<Entry>> {
        let entry = self.entries.get_mut(number)?.take()?;
        let listed = (self.by_content).find_entry(entry.hash, |id| id.0 as usize == number);
        listed.expect("every entry is listed").remove();
        Some(entry)
    }

    fn put(&mut self, number: usize, entry: Box<Entry>) {
        let (id, hash) = (ShapeId(number as u32), entry.hash);
        if number == self.entries.len() {
            self.entries.push(None);
        }
        self.entries[number] = Some(entry);
        (self.by_content).insert_unique(hash, id, |&id| stored_hash(&self.entries, id));
        #[cfg(test)]
        {
            self.preparations += 1;
        }
    }
}

fn stored_hash(entries: &[Option<Box<Entry>>], id: ShapeId) -> u64 {
    entries[id.0 as usize]
        .as_ref()
        .map_or(0, |entry| entry.hash)
}

fn hash_of(shape: &Shared) -> u64 {
    let mut hasher = FixedHasher.build_hasher();
    match shape {
        Shared::Outline(outline) => {
            (outline.kind, outline.radius.to_bits()).hash(&mut hasher);
            (outline.points.iter()).for_each(|&point| hasher.write_u64(point_bits(point)));
        }
        Shared::Composite(composite) => composite.identity().hash(&mut hasher),
    }
    hasher.finish()
}
