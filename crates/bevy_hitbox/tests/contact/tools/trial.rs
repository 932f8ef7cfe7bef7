//! One shape that moves at another, put to a pass, a cast or the mover.

use crate::contact::*;

/// So many trials share a pass, each on a layer of its own.
const BATCH: usize = u32::BITS as usize;

#[derive(Clone, Debug)]
pub struct Trial {
    pub mover: Collider,
    pub start: Transform,
    pub motion: Vec2,
    pub obstacle: Collider,
    pub place: Transform,
}

/// A trial after its pass.
pub struct Staged<'a> {
    pub trial: &'a Trial,
    pub space: &'a SpatialQuery<'a, 'a>,
    /// It allows only the obstacle.
    pub filter: SpatialFilter<'a>,
    /// As the mover sees it. It has an impact if the trial has a motion.
    pub hit: Option<Hit>,
}

impl Trial {
    /// The obstacle is at the origin.
    pub fn new(mover: &Collider, start: Vec2, motion: Vec2, obstacle: &Collider) -> Self {
        Self {
            mover: mover.clone(),
            start: placed(start),
            motion,
            obstacle: obstacle.clone(),
            place: Transform::IDENTITY,
        }
    }

    /// The same relative motion, made by the obstacle.
    pub fn swapped(self) -> Self {
        Self {
            mover: self.obstacle,
            start: self.place,
            motion: -self.motion,
            obstacle: self.mover,
            place: self.start,
        }
    }

    /// The mover's pose after this share of its motion.
    pub fn pose_at(&self, time: f32) -> Transform {
        let moved = (self.motion * time).extend(0.0);
        (self.start).with_translation(self.start.translation + moved)
    }

    pub fn overlaps_at(&self, time: f32) -> bool {
        (self.mover).overlaps(self.pose_at(time), &self.obstacle, self.place)
    }
}

impl Staged<'_> {
    pub fn impact(&self) -> Option<Impact> {
        self.hit.map(|hit| hit.impact.expect("the mover has moved"))
    }

    /// A cast over this share of the motion.
    pub fn cast(&self, share: f32) -> Option<CastHit> {
        let Trial {
            mover,
            start,
            motion,
            ..
        } = self.trial;
        let distance = motion.length() * share;
        (self.space).cast_shape(mover, start, *motion, distance, self.filter)
    }

    pub fn slide(&self, settings: &SlideSettings) -> SlideResult {
        let Trial {
            mover,
            start,
            motion,
            ..
        } = self.trial;
        (self.space).move_and_slide(mover, start, *motion, settings, self.filter)
    }
}

impl Game {
    /// Sweeps each trial's mover in a pass, and then asks about it.
    pub fn stage<T>(&mut self, trials: &[Trial], mut ask: impl FnMut(&Staged) -> T) -> Vec<T> {
        let mut answers = Vec::new();
        for batch in trials.chunks(BATCH) {
            let pairs: Vec<_> = (batch.iter().enumerate())
                .map(|(index, trial)| self.spawn_trial(trial, 1 << index))
                .collect();
            self.pass_alone();
            assert_eq!(self.stats().skipped, 0);
            let hits = self.hits().clone();
            self.ask(|space| {
                for (index, (trial, &[mover, obstacle])) in batch.iter().zip(&pairs).enumerate() {
                    answers.push(ask(&Staged {
                        trial,
                        space,
                        filter: SpatialFilter::layers(1 << index).excluding(&[mover]),
                        hit: hits.get(mover, obstacle),
                    }));
                }
            });
            for &entity in pairs.as_flattened() {
                self.despawn(entity);
            }
        }
        answers
    }

    /// The same for one trial.
    pub fn stage_one<T>(&mut self, trial: Trial, ask: impl FnMut(&Staged) -> T) -> T {
        self.stage(&[trial], ask).remove(0)
    }

    fn spawn_trial(&mut self, trial: &Trial, layer: u32) -> [Entity; 2] {
        let layers = HitLayers::new(layer, layer);
        let swept = Swept::default().starting_from(trial.start.translation.xy());
        let mover = (self.spawn((trial.mover.clone(), trial.pose_at(1.0), layers)))
            .insert_if(swept, trial.motion != Vec2::ZERO)
            .id();
        let obstacle = self.add((trial.obstacle.clone(), trial.place, layers));
        [mover, obstacle]
    }
}
