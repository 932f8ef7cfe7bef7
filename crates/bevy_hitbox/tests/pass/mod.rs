//! The plugin's behavior, as a headless game sees it through the prelude.

mod bad_values;
mod bounded_work;
mod cost;
mod determinism;
mod diagnostics;
mod hits;
mod large_crowd;
mod layers;
mod lifecycle;
mod long_shapes;
mod memory;
mod mirrors;
mod observers;
mod overlap;
mod owners;
mod pauses;
mod piles;
mod random_run;
mod requests;
mod rollback;
mod scenery;
mod scenery_edits;
mod schedules;
#[cfg(feature = "serialize")]
mod serialization;
mod spaces;
mod steady_crowd;
mod sweeps;
mod transforms;
mod warnings;
