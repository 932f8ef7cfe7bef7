//! What a game would write for itself.

use bevy::prelude::Vec2;
use hitbox_scenes::Role;

use super::factions::Factions;
use crate::measure::race::settings::Setting;

pub fn double_loop(roles: &[Role]) -> Setting<'_> {
    Setting::new("", move || {
        let mut factions = Factions::default();
        move |boxes, pairs| {
            factions.refill(boxes, roles);
            for (seekers, enemies) in factions.0.iter().zip(factions.0.iter().rev()) {
                pairs.extend(seekers.iter().filter_map(|&(actor, from)| {
                    // Floats that are not negative sort as their bits do.
                    let distance = |to| Vec2::from(from).distance_squared(Vec2::from(to)).to_bits();
                    let &(enemy, _) = enemies.iter().min_by_key(|&&(_, to)| distance(to))?;
                    Some([actor, enemy])
                }));
            }
        }
    })
}
