//! What a pass says in the log.

use core::{fmt::Display, fmt::Write, time::Duration};

use bevy::ecs::prelude::*;
use bevy::log::warn;
use bevy::platform::time::Instant;

use crate::history::colliders::entity_order;
use crate::settings::{CollisionSettings, InstructionSet, QuadtreeLevel};
use crate::space::proxies::Skipped;

/// A warning of one kind is not repeated sooner than this.
const QUIET_TIME: Duration = Duration::from_secs(5);

/// How many skipped entities one warning names.
const NAMED: usize = 8;

/// Limits the rate of one kind of warning.
#[derive(Default)]
pub(crate) struct Throttle(Option<Instant>);

impl Throttle {
    /// Whether to warn now.
    fn opens(&mut self) -> bool {
        let is_open = self.0.is_none_or(|last| last.elapsed() >= QUIET_TIME);
        if is_open {
            self.0 = Some(Instant::now());
        }
        is_open
    }
}

pub(super) fn skipped<'a>(
    throttle: &mut Throttle,
    skipped: impl Iterator<Item = &'a Skipped>,
    names: &Query<&Name>,
) {
    let skipped = skipped.map(|it| (it.entity, it.fault));
    invalid(throttle, "colliders, which hit nothing", skipped, names);
}

/// Names the first few entities that were skipped, and why. `what` says what they are.
pub(crate) fn invalid(
    throttle: &mut Throttle,
    what: &str,
    skipped: impl Iterator<Item = (Entity, impl Display)>,
    names: &Query<&Name>,
) {
    let mut skipped = skipped.peekable();
    if skipped.peek().is_none() || !throttle.opens() {
        return;
    }
    let mut skipped: Vec<_> = skipped.collect();
    skipped.sort_unstable_by_key(|&(entity, _)| entity_order(entity));
    let mut list = String::new();
    for &(entity, ref fault) in skipped.iter().take(NAMED) {
        let name = names
            .get(entity)
            .map(|name| format!(" ({name})"))
            .unwrap_or_default();
        let _ = write!(list, "\n  {entity}{name}: {fault}");
    }
    if skipped.len() > NAMED {
        let _ = write!(list, "\n  and {} more", skipped.len() - NAMED);
    }
    warn!("Skipped invalid {what} until they are mended:{list}");
}

pub(super) fn pile(throttle: &mut Throttle, settings: &CollisionSettings) {
    if throttle.opens() {
        warn!(
            "A pile of colliders is past `CollisionSettings::max_hits`, which is {}, so each of them \
             keeps only some of its hits with the others. Use `HitLayers` to keep a crowd from \
             detecting itself.",
            settings.max_hits,
        );
    }
}

/// Says which settings the pass cannot take at their word.
pub(super) fn unusable_settings(throttle: &mut Throttle, settings: &CollisionSettings) {
    let CollisionSettings {
        level,
        grid_cell_size,
        instruction_set,
        ..
    } = *settings;
    let is_too_deep = matches!(level, QuadtreeLevel::Fixed(level) if level > QuadtreeLevel::MAX);
    let bad_size = grid_cell_size.filter(|size| size.is_nan() || *size <= 0.0);
    let is_missing = ![InstructionSet::Auto, instruction_set.resolve()].contains(&instruction_set);
    if !(is_too_deep || bad_size.is_some() || is_missing) || !throttle.opens() {
        return;
    }
    if is_too_deep {
        warn!(
            "`CollisionSettings::level` is {level:?}; using the deepest, {}.",
            QuadtreeLevel::MAX
        );
    }
    if let Some(size) = bad_size {
        warn!("`CollisionSettings::grid_cell_size` is {size}, not positive; the grid will choose.");
    }
    if is_missing {
        warn!(
            "This processor lacks {instruction_set}; using {}.",
            instruction_set.resolve()
        );
    }
}
