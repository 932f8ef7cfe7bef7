//! A group of boxes, and the structures that are built for it on demand.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use fearless_simd::Simd;

use crate::{
    aabb::Aabb,
    buffer::Buffer,
    id::{BoxId, Members},
    layers::Layers,
    lazy::Lazy,
    nearest::anchors::Anchors,
    quadtree::{Quadtree, layer_unions::LayerUnions},
    simd::{Block, LANES, LaneSet, any_touches},
    slots::{WORD, Word},
    spine::table::Kind,
};

/// Boxes of one space and one partition that pair with the same others.
#[derive(Default)]
pub(crate) struct Group {
    pub len: usize,
    /// The union of the boxes' layers.
    pub layers: Layers,
    /// Whether it is of the mixed class, so that each box pairs in its own way.
    pub is_mixed: bool,
    pub kind: Kind,
    /// The id of its partition's first slot.
    pub first_id: BoxId,
    /// Its slots, in order.
    words: Vec<Word>,
    ids: Lazy<Vec<BoxId>>,
    pub tree: Lazy<Quadtree>,
    pub anchors: Lazy<Anchors>,
    pub layer_unions: Lazy<LayerUnions>,
    pub demand: Demand,
    /// The most boxes that its structures may have memory for.
    peak_len: usize,
}

impl Group {
    #[inline]
    pub fn has_spines(&self) -> bool {
        self.kind != Kind::Plain
    }

    pub fn invalidate_trees(&mut self) {
        self.tree.invalidate();
        self.anchors.invalidate();
        self.layer_unions.invalidate();
    }

    /// Empties the group for `len` new boxes, which will come in at most so many `words`.
    pub fn reset(&mut self, len: usize, words: usize) {
        // A tree that nobody asks for again would otherwise keep the memory of a spike.
        if self.peak_len / 4 > len.max(1024) {
            *self = Self::default();
        }
        (self.len, self.peak_len) = (len, self.peak_len.max(len));
        self.invalidate_trees();
        self.ids.invalidate();
        self.words.clear();
        self.words.fit(words);
    }

    /// Adds slots that come in no earlier word than any that it has.
    #[inline(always)]
    pub fn add(&mut self, word: Word) {
        debug_assert!(
            self.words
                .last()
                .is_none_or(|last| last.number <= word.number)
        );
        match self.words.last_mut() {
            Some(last) if last.number == word.number => last.bits |= word.bits,
            _ => self.words.push(word),
        }
    }

    /// Takes out a box, which has these `bounds`. Returns false if the group does not hold it.
    pub fn remove(&mut self, id: BoxId, bounds: &Aabb) -> bool {
        let Word { number, bits } = Word::of(id.slot());
        match self.words.binary_search_by_key(&number, |word| word.number) {
            Ok(place) if self.words[place].bits & bits != 0 => self.words[place].bits &= !bits,
            _ => return false,
        }
        self.len -= 1;
        self.ids.invalidate();
        if let Some(tree) = self.tree.get_mut()
            && let Some((block, lane)) = tree.remove(id, bounds)
            && let Some(anchors) = self.anchors.get_mut()
        {
            anchors.remove(block, lane);
        }
        true
    }

    #[inline(always)]
    fn id(&self, slot: usize) -> BoxId {
        BoxId::from_bits(self.first_id.to_bits() | slot as u32)
    }

    /// Lists its ids if that is still to do. A scan of a dense group never needs them.
    #[inline]
    pub fn members<'a>(&'a self, boxes: &'a [Aabb]) -> Members<'a> {
        let ids = self.ids.get_or_build(|ids| self.list_ids(ids));
        Members { boxes, ids }
    }

    fn list_ids(&self, ids: &mut Vec<BoxId>) {
        ids.clear();
        ids.fit(self.len);
        for word in &self.words {
            if word.bits == u32::MAX {
                let first = self.id(word.first_slot()).to_bits();
                let id = |bit| BoxId::from_bits(first + bit as u32);
                ids.extend_from_slice(&core::array::from_fn::<_, WORD, _>(id));
            } else {
                ids.extend(word.slots().map(|slot| self.id(slot)));
            }
        }
        debug_assert_eq!(ids.len(), self.len);
    }

    /// Its boxes for a scan. `boxes` are those of its partition.
    #[inline]
    pub fn blocks<'a>(&'a self, boxes: &'a [Aabb]) -> Blocks<'a> {
        let is_sparse = self.len < self.words.len() * WORD / 4;
        Blocks {
            group: self,
            boxes,
            ids: is_sparse.then(|| self.members(boxes).ids),
        }
    }
}

/// A group's boxes, sixteen at a time. Where they lie close together, they are read in place, with
/// those of other groups between them.
#[derive(Clone, Copy)]
pub(crate) struct Blocks<'a> {
    group: &'a Group,
    boxes: &'a [Aabb],
    /// If they lie so far apart that it is faster to pick them out.
    ids: Option<&'a [BoxId]>,
}

impl Blocks<'_> {
    const PER_WORD: usize = WORD / LANES;

    #[inline(always)]
    pub fn len(&self) -> usize {
        match self.ids {
            Some(ids) => ids.len().div_ceil(LANES),
            None => self.group.words.len() * Self::PER_WORD,
        }
    }

    /// About where in the partition a block is.
    pub fn slot_of(&self, number: usize) -> usize {
        match self.ids {
            Some(ids) => ids[number * LANES].slot(),
            None => self.group.words[number / Self::PER_WORD].first_slot(),
        }
    }

    /// A block, and those of its lanes that belong to the group. It may be passed over if none
    /// do, or if no box of it touches the `region`.
    #[inline(always)]
    pub fn get<S: Simd>(
        &self,
        simd: S,
        number: usize,
        region: Option<&Aabb>,
    ) -> Option<(Block, LaneSet)> {
        if let Some(ids) = self.ids {
            let ids = &ids[number * LANES..ids.len().min((number + 1) * LANES)];
            let block = Block::gather(simd, self.boxes, ids);
            return Some((block, LaneSet::below(ids.len())));
        }
        let word = self.group.words[number / Self::PER_WORD];
        let skipped = number % Self::PER_WORD * LANES;
        let lanes = LaneSet(word.bits >> skipped) & LaneSet::below(LANES);
        if lanes.is_empty() {
            return None;
        }
        let first = self.group.id(word.first_slot() + skipped);
        if let Some(region) = region
            && let Some(row) = self.boxes[first.slot()..].first_chunk()
            && !any_touches(simd, row, region)
        {
            return None;
        }
        Some((Block::in_a_row(simd, self.boxes, first), lanes))
    }
}

/// Tells queries when a tree pays. They scan until they have spent what it costs to build, so they
/// never spend more than twice the least. If the last fill's queries came that far, they build at
/// once.
#[derive(Default)]
pub(crate) struct Demand {
    /// In scans for a region.
    spent: AtomicU32,
    was_high: bool,
}

impl Demand {
    /// What a tree costs, in scans for a region.
    const TREE: u32 = 24;

    /// Counts a query whose scan would take this `cost`, and tells whether a tree now pays.
    #[inline]
    pub fn add(&self, cost: u32) -> bool {
        // Many threads ask at once, so they stop writing as soon as the answer is known.
        self.spent.load(Relaxed) >= Self::TREE
            || self.spent.fetch_add(cost, Relaxed) + cost >= Self::TREE
            || self.was_high
    }

    pub fn start_anew(&mut self) {
        self.was_high = core::mem::take(self.spent.get_mut()) >= Self::TREE;
    }
}
