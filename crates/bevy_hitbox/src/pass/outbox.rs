//! What the diff leaves to notify.

use bevy::ecs::resource::Resource;

use super::diff::Causes;
use crate::history::changes::Changes;

/// The changes whose events are yet to be sent. A game may pause one system set and not the next,
/// and no event may then be lost or sent twice.
#[derive(Resource, Default)]
pub(crate) struct Outbox {
    pub(super) unsent: Option<Changes>,
    /// Those whose messages have just been written, for the observers.
    pub(super) written: Option<Changes>,
    /// Those of all passes that they span.
    pub(super) causes: Causes,
}
