//! The boxes of one partition, sorted into groups so that boxes which cannot pair never meet.
//!
//! Classes that pair with exactly the same classes form a group. Between two groups, either all
//! layers match or none do, unless one is of the mixed class.

use crate::{
    aabb::Aabb,
    classes::Classes,
    group::Group,
    id::{BoxId, Partition},
    layers::Layers,
    spine::{
        Spine,
        table::{Kind, SpineTable},
    },
};

/// A class of this many boxes or more is large, if it is also a large share of its partition. Each
/// further group adds to the search for pairs, so there are never many.
const LARGE_CLASS: usize = 256;
/// In percent. Equal teams do not fall near it, or they would be regrouped in every pass.
const LARGE_SHARE: usize = 22;

/// What a [`Partition`] is filled with.
#[derive(Debug, Default)]
pub struct Contents {
    /// By slot.
    pub boxes: Vec<Aabb>,
    /// By slot. A box with [`Layers::NONE`], or beyond the last of these, is left out.
    pub layers: Vec<Layers>,
    /// In any order, but that of their slots is the fastest.
    pub spines: Vec<Spine>,
}

#[derive(Default)]
pub(crate) struct GroupedBoxes {
    pub contents: Contents,
    pub classes: Classes,
    pub groups: Vec<Group>,
    spine_table: SpineTable,
    /// By class, and then by kind.
    tallies: Vec<[Tally; Kind::ALL.len()]>,
}

/// The boxes of one class that are of one kind.
#[derive(Clone, Copy, Default)]
struct Tally {
    boxes: u32,
    words: u32,
    group: u8,
}

impl GroupedBoxes {
    /// Reads the contents, which have changed. The groups are yet to be made.
    pub fn classify(&mut self, simd: fearless_simd::Level) {
        let Contents {
            boxes,
            layers,
            spines,
        } = &mut self.contents;
        layers.truncate(boxes.len().min(BoxId::SLOTS));
        self.classes.classify(simd, layers);
        self.spine_table.rebuild(spines, layers.len());
        for group in &mut self.groups {
            group.demand.start_anew();
        }
    }

    /// Makes the groups. Classes with equal `signatures` share one.
    pub fn regroup<T: PartialEq>(&mut self, partition: Partition, signatures: &[T]) {
        self.tallies.clear();
        self.tallies.resize(signatures.len(), Default::default());
        let tallies = &mut self.tallies[..];
        for (class, word) in self.classes.words() {
            self.spine_table.split(word, |kind, word| {
                let tally = &mut tallies[class][kind as usize];
                tally.boxes += word.len();
                tally.words += 1;
            });
        }
        let total: u32 = tallies.as_flattened().iter().map(|tally| tally.boxes).sum();
        let large = LARGE_CLASS.max(total as usize / 100 * LARGE_SHARE);

        let (layers, mut count) = (self.classes.layers(), 0);
        for kind in Kind::ALL {
            let mut left = (0..layers.len()).fold(0_u64, |left, class| {
                left | u64::from(tallies[class][kind as usize].boxes > 0) << class
            });
            while left != 0 {
                let first = left.trailing_zeros() as usize;
                let (mut len, mut words, mut union) = (0, 0, Layers::NONE);
                let mut first_key = None;
                for class in (first..layers.len()).filter(move |class| left >> class & 1 == 1) {
                    let tally = &mut tallies[class][kind as usize];
                    // A query for one team is several times as fast if no other is in its tree.
                    let team = (tally.boxes as usize >= large).then_some(layers[class].member_of);
                    let key = (&signatures[class], team, self.classes.is_mixed(class));
                    if *first_key.get_or_insert(key) == key {
                        left &= !(1 << class);
                        tally.group = count as u8;
                        (len, words) = (len + tally.boxes, words + tally.words);
                        union = union.union(layers[class]);
                    }
                }
                if self.groups.len() == count {
                    self.groups.push(Group::default());
                }
                let group = &mut self.groups[count];
                group.reset(len as usize, words as usize);
                (group.layers, group.kind) = (union, kind);
                group.is_mixed = self.classes.is_mixed(first);
                group.first_id = BoxId::new(partition, 0);
                count += 1;
            }
        }
        self.groups.truncate(count);

        for (class, word) in self.classes.words() {
            self.spine_table.split(word, |kind, word| {
                self.groups[usize::from(tallies[class][kind as usize].group)].add(word);
            });
        }
    }

    /// Takes a box out of its group and of the contents, if it is there.
    pub fn remove(&mut self, id: BoxId) {
        let Contents { boxes, layers, .. } = &mut self.contents;
        if let Some(layers) = layers.get_mut(id.slot()) {
            let bounds = core::mem::replace(&mut boxes[id.slot()], Aabb::NOWHERE);
            *layers = Layers::NONE;
            _ = self
                .groups
                .iter_mut()
                .any(|group| group.remove(id, &bounds));
        }
    }

    #[inline(always)]
    pub fn spine(&self, slot: usize) -> Option<&Spine> {
        Some(&self.contents.spines[self.spine_table.position_of(slot)?])
    }
}
