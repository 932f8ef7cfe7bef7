//! Sorts the boxes that a space has in one partition into classes by their layers.
//!
//! Boxes with equal layers form a class. If there are too many values for that, only the common
//! ones keep a class each, and all others share the *mixed* class.

use fearless_simd::{Simd, dispatch};

use crate::{
    buffer::Buffer,
    layers::Layers,
    sample::sample_place,
    simd::equal_to,
    slots::{WORD, Word},
    work,
};

/// The most classes that a space has in one partition.
pub(crate) const MAX_CLASSES: usize = 64;

/// How many boxes are looked at to tell which values are common.
const SAMPLES: usize = 128;

/// A value is common if this many of the samples have it.
const COMMON: usize = 8;

/// A [`Word`] of one class, in eight bytes.
#[derive(Clone, Copy)]
struct ClassWord {
    number_and_class: u32,
    bits: u32,
}

impl ClassWord {
    #[inline(always)]
    fn new(class: usize, word: Word) -> Self {
        Self {
            number_and_class: word.number * MAX_CLASSES as u32 + class as u32,
            bits: word.bits,
        }
    }

    #[inline(always)]
    fn split(self) -> (usize, Word) {
        let word = Word {
            number: self.number_and_class / MAX_CLASSES as u32,
            bits: self.bits,
        };
        (self.number_and_class as usize % MAX_CLASSES, word)
    }
}

/// The classes of one space in one partition.
pub(crate) struct Classes {
    /// By class. For the mixed one, it is the union of its boxes' layers.
    layers: Vec<Layers>,
    /// If there is a mixed class, it is the last.
    mixed: Option<usize>,
    /// In the order of their slots.
    words: Vec<ClassWord>,
}

impl Classes {
    pub const EMPTY: Self = Self {
        layers: Vec::new(),
        mixed: None,
        words: Vec::new(),
    };

    /// Reads the `layers` of each of the `slots` once. [`Layers::NONE`] gets no class.
    pub fn classify(&mut self, simd: fearless_simd::Level, layers: &[Layers], slots: &[Word]) {
        debug_assert!(slots.is_sorted_by(|a, b| a.number < b.number));
        work::add(slots.len());
        self.layers.clear();
        self.mixed = None;
        self.words.reuse();
        dispatch!(simd, simd => self.add_all(simd, layers, slots));
        // Scenery may not be filled again for a long time, so a spike is given back now.
        self.words.fit(self.words.len());
    }

    #[inline(always)]
    fn add_all<S: Simd>(&mut self, simd: S, all: &[Layers], slots: &[Word]) {
        let (whole, rest) = all.as_chunks::<WORD>();
        let mut last = [Layers::NONE; WORD];
        last[..rest.len()].copy_from_slice(rest);
        for &Word {
            number,
            bits: mut left,
        } in slots
        {
            let layers = whole.get(number as usize).unwrap_or(&last);
            while left != 0 && self.mixed.is_none() {
                let value = layers[left.trailing_zeros() as usize];
                // Where spaces alternate, most words hold one slot.
                let bits = if left & (left - 1) == 0 {
                    left
                } else {
                    left & equal_to(simd, layers, value)
                };
                if value != Layers::NONE {
                    let Some(class) = self.class_of(value) else {
                        self.mix_the_rare(all, slots);
                        break;
                    };
                    self.words
                        .push(ClassWord::new(class, Word { number, bits }));
                }
                left &= !bits;
            }
            if let Some(mixed) = self.mixed {
                for class in 0..mixed {
                    let bits = left & equal_to(simd, layers, self.layers[class]);
                    self.add(class, Word { number, bits });
                    left &= !bits;
                }
                let bits = left & !equal_to(simd, layers, Layers::NONE);
                let word = Word { number, bits };
                self.add(mixed, word);
                for slot in word.slots() {
                    self.layers[mixed] = self.layers[mixed].union(all[slot]);
                }
            }
        }
    }

    #[inline(always)]
    fn add(&mut self, class: usize, word: Word) {
        if word.bits != 0 {
            self.words.push(ClassWord::new(class, word));
        }
    }

    /// Gives `None` if the value is new, and no class is left for it.
    #[inline(always)]
    fn class_of(&mut self, value: Layers) -> Option<usize> {
        let known = self.layers.iter().position(|&known| known == value);
        known.or_else(|| {
            (self.layers.len() < MAX_CLASSES).then(|| {
                self.layers.push(value);
                self.layers.len() - 1
            })
        })
    }

    /// Gives a class to each value that is common in the `slots`, and moves the rest of what has
    /// been read to the mixed class. So it does not matter which values came first.
    #[cold]
    fn mix_the_rare(&mut self, all: &[Layers], slots: &[Word]) {
        let before: [Layers; MAX_CLASSES] = core::array::from_fn(|class| self.layers[class]);
        let mut samples = sample_slots(slots).map(|slot| all[slot]);
        samples.sort_unstable_by_key(|layers| (layers.member_of, layers.detects));
        let common = samples
            .chunk_by(|a, b| a == b)
            .filter(|equal| equal.len() >= COMMON && equal[0] != Layers::NONE);
        self.layers.clear();
        self.layers.extend(common.map(|equal| equal[0]));

        let (mixed, mut union) = (self.layers.len(), Layers::NONE);
        let renumbered = before.map(|value| {
            let class = self.layers.iter().position(|&common| common == value);
            class.unwrap_or_else(|| {
                union = union.union(value);
                mixed
            })
        });
        self.layers.push(union);
        self.mixed = Some(mixed);
        for stored in &mut self.words {
            let (class, word) = stored.split();
            *stored = ClassWord::new(renumbered[class], word);
        }
    }

    /// The layers of each class.
    pub fn layers(&self) -> &[Layers] {
        &self.layers
    }

    pub fn is_mixed(&self, class: usize) -> bool {
        self.mixed == Some(class)
    }

    /// The slots of all classes, each word with its class, in the order of their numbers.
    #[inline(always)]
    pub fn words(&self) -> impl Iterator<Item = (usize, Word)> {
        self.words.iter().map(|word| word.split())
    }

    /// The classes that pair with `layers`, one bit each.
    pub fn partners_of(&self, layers: Layers) -> u64 {
        let partners = self.layers.iter().enumerate();
        partners.fold(0, |bits, (class, other)| {
            bits | u64::from(other.interacts_with(layers)) << class
        })
    }
}

/// Some of the slots in `words`, each as likely as any other.
fn sample_slots(words: &[Word]) -> [usize; SAMPLES] {
    let len = words.iter().map(|word| word.len() as usize).sum();
    let mut places: [usize; SAMPLES] = core::array::from_fn(|number| sample_place(len, number));
    places.sort_unstable();
    let (mut word, mut passed) = (0, 0);
    places.map(|place| {
        while passed + words[word].len() as usize <= place {
            passed += words[word].len() as usize;
            word += 1;
        }
        words[word]
            .slots()
            .nth(place - passed)
            .expect("the word holds that many slots")
    })
}
