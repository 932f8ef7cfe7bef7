//! The boxes of one space, sorted into groups so that boxes which cannot pair never meet.
//!
//! Classes that pair with exactly the same classes form a group. Between two groups, either all
//! layers match or none do, unless one is of the mixed class.

use crate::{
    aabb::Aabb,
    classes::{Classes, MAX_CLASSES},
    group::Group,
    id::{BoxId, Partition},
    layers::Layers,
    slots::Word,
    spine::table::{Kind, SpineTable},
    store::Store,
    work,
};

/// A class of this many boxes or more is large, if it is also a large share of its part. Each
/// further group adds to the search for pairs, so there are never many.
const LARGE_CLASS: usize = 256;
/// In percent. Equal teams do not fall near it, or they would be regrouped in every pass.
const LARGE_SHARE: usize = 22;

/// The groups of one space.
pub(crate) struct Grouping {
    /// By partition.
    pub parts: [Part; 3],
}

/// The groups of one space in one partition.
pub(crate) struct Part {
    pub groups: Vec<Group>,
    classes: Classes,
}

/// Working memory for [`Grouping::refill`].
#[derive(Default)]
pub(crate) struct GroupingScratch {
    /// For each moving class, the classes of each partition that it pairs with.
    partners: Vec<[u64; 3]>,
    tallies: Tallies,
}

/// By class, and then by kind.
type Tallies = Vec<[Tally; Kind::ALL.len()]>;

/// The boxes of one class that are of one kind.
#[derive(Clone, Copy, Default)]
struct Tally {
    boxes: u32,
    words: u32,
    group: u8,
}

impl Grouping {
    pub const fn new() -> Self {
        Self {
            parts: [const {
                Part {
                    groups: Vec::new(),
                    classes: Classes::EMPTY,
                }
            }; 3],
        }
    }

    /// Regroups after a partition was `filled`, in which the space now has these `slots`.
    pub fn refill(
        &mut self,
        store: &Store,
        filled: Partition,
        slots: &[Word],
        scratch: &mut GroupingScratch,
    ) {
        let GroupingScratch { partners, tallies } = scratch;
        let part = &mut self.parts[filled as usize];
        part.classes
            .classify(store.simd, &store.contents(filled).layers, slots);
        for group in &mut part.groups {
            group.demand.start_anew();
        }
        if filled.is_static() {
            // Grouping these by what they pair with would tie their trees to the moving boxes.
            let classes: [u8; MAX_CLASSES] = core::array::from_fn(|class| class as u8);
            let classes = &classes[..part.classes.layers().len()];
            part.regroup(filled, store.spine_table(filled), classes, tallies);
        }

        let moving = Partition::Moving;
        partners.clear();
        partners.extend(
            self.parts[moving as usize]
                .classes
                .layers()
                .iter()
                .map(|&layers| {
                    (self.parts.each_ref()).map(|part| part.classes.partners_of(layers))
                }),
        );
        self.parts[moving as usize].regroup(moving, store.spine_table(moving), partners, tallies);
    }

    /// Takes a box with these `bounds` out of its group, if it is in one.
    pub fn remove(&mut self, id: BoxId, bounds: &Aabb) {
        let groups = &mut self.parts[id.partition() as usize].groups;
        _ = groups.iter_mut().any(|group| group.remove(id, bounds));
    }

    /// Whether the last fill of `partition` gave the space any box.
    #[inline]
    pub fn uses(&self, partition: Partition) -> bool {
        !self.parts[partition as usize].groups.is_empty()
    }

    #[inline]
    pub fn groups(&self) -> impl Iterator<Item = &Group> {
        self.parts.iter().flat_map(|part| &part.groups)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.groups().all(|group| group.len == 0)
    }

    pub fn invalidate_trees(&mut self) {
        let groups = self.parts.iter_mut().flat_map(|part| &mut part.groups);
        groups.for_each(Group::invalidate_trees);
    }
}

impl Part {
    /// Makes the groups. Classes with equal `signatures` share one.
    fn regroup<T: PartialEq>(
        &mut self,
        partition: Partition,
        spine_table: &SpineTable,
        signatures: &[T],
        tallies: &mut Tallies,
    ) {
        debug_assert_eq!(signatures.len(), self.classes.layers().len());
        work::add(1);
        tallies.clear();
        tallies.resize(signatures.len(), Default::default());
        let tallies = &mut tallies[..];
        for (class, word) in self.classes.words() {
            spine_table.split(word, |kind, word| {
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
                    // A group is large, and there may be thousands of spaces with one each.
                    self.groups.reserve_exact(1);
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
            spine_table.split(word, |kind, word| {
                self.groups[usize::from(tallies[class][kind as usize].group)].add(word);
            });
        }
    }
}
