//! A game may pause the last stage alone. Each start still has one end.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::support::*;

#[derive(Resource)]
struct Paused;

#[test]
fn pausing_only_notify_sends_the_net_changes_afterwards() {
    let mut game = Game::new();
    let notify = CollisionSystems::Notify.run_if(not(resource_exists::<Paused>));
    game.app.configure_sets(PostUpdate, notify);
    let (hub, leaver) = game.hitting_pair();

    game.insert_resource(Paused);
    game.move_to(leaver, 100.0, 0.0);
    let [visitor, stayer] = [-8.0, 8.0].map(|x| game.ball(x, 0.0));
    game.pass().assert_none();
    assert!(game.hits().contains(hub, visitor));
    game.despawn(visitor);
    game.pass().assert_none();
    assert_eq!(game.hit_list(), mutual(hub, stayer));

    game.remove_resource::<Paused>();
    let events = game.pass();
    assert_eq!(events.ends(EndReason::Separated), mutual(hub, leaver));
    assert_eq!(events.starts(), mutual(hub, stayer));
    game.pass().assert_none();
}
