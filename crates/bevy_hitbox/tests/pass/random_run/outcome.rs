//! All that a pass has to show, in a form that the model can make too.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

/// A hit or its start. Of an impact it keeps only the time.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub entities: [Entity; 2],
    pub owners: [Entity; 2],
    pub other_layers: HitLayers,
    pub time: Option<f32>,
}

impl Entry {
    /// Sorts the earliest first, and those with no impact last.
    pub fn time_key(&self) -> u32 {
        self.time.map_or(u32::MAX, f32::to_bits)
    }

    pub fn ended(&self, reason: EndReason) -> HitEnded {
        let mut event = HitEnded::new(self.entities[0], self.entities[1], reason);
        [event.owner, event.other_owner] = self.owners;
        event.other_layers = self.other_layers;
        event
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        let facts = |it: &Self| (it.entities, it.owners, it.other_layers, it.time.is_some());
        let delay = self.time.zip(other.time).map_or(0.0, |(a, b)| a - b);
        facts(self) == facts(other) && delay.abs() < 1e-5
    }
}

macro_rules! entry_from {
    ($($event:ty),*) => {$(
        impl From<$event> for Entry {
            fn from(hit: $event) -> Self {
                Self {
                    entities: [hit.entity, hit.other],
                    owners: [hit.owner, hit.other_owner],
                    other_layers: hit.other_layers,
                    time: hit.impact.map(|impact| impact.time),
                }
            }
        }
    )*};
}

entry_from!(Hit, HitStarted);

#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    pub ended: Vec<HitEnded>,
    pub started: Vec<Entry>,
    pub hits: Vec<Entry>,
    pub colliders: usize,
    pub skipped: usize,
    pub overflowed: bool,
}

impl Outcome {
    /// Shows only the first difference, since a pile has thousands of hits.
    #[track_caller]
    pub fn assert_is(&self, expected: &Self, pass: u32) {
        assert_same(&self.ended, &expected.ended, "end", pass);
        assert_same(&self.started, &expected.started, "start", pass);
        assert_same(&self.hits, &expected.hits, "hit", pass);
        let counts = |it: &Self| (it.colliders, it.skipped, it.overflowed);
        assert_eq!(counts(self), counts(expected), "in pass {pass}");
    }
}

#[track_caller]
pub fn assert_same<T: PartialEq + std::fmt::Debug>(
    found: &[T],
    expected: &[T],
    name: &str,
    pass: u32,
) {
    for place in 0..found.len().max(expected.len()) {
        let (found, expected) = (found.get(place), expected.get(place));
        assert_eq!(found, expected, "{name} {place} of pass {pass}");
    }
}
