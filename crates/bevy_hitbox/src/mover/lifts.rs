//! One-way surfaces that move. They judge a body by its motion relative to them.

use super::state::Mover;
use crate::geometry::composite::part::{Part, Parts};
use crate::geometry::composite::swept_aabb::Path;

impl Mover<'_, '_> {
    /// Lifts the body onto each one-way surface that has risen through its feet since the last pass.
    #[cold]
    pub fn pick_up(&mut self, max_travel: f64) {
        let level = self.surroundings.level;
        let lifts = &level.space.tree.lifts;
        let region = self.body.region(Path::staying_at(self.position));
        for &id in level.list(&region.grown(max_travel)).iter() {
            let Some(lift) = lifts.get(level.filter.space.for_index(), id) else {
                continue;
            };
            let foot = self.position + self.body.support(-lift.up());
            let [travel, travel_before] = lift.travel_at(foot);
            if travel.dot(lift.up()) <= 0.0 {
                continue;
            }
            // As the surface sees it, the body came down by its travel.
            let path = Path::by(self.position + travel, -travel);
            let is_of_lift = |part: &Part| part.collider == id.to_bits() && part.one_way.is_some();
            let Some(top) = self.cast_at(path, Some(&is_of_lift)) else {
                continue;
            };
            // A sudden leap is a platform that a game has put somewhere else. Only its riders follow.
            let is_leap = path.length > 2.0 * travel_before.length() + 4.0 * self.body.size();
            let sunk = (top.distance - path.length) * top.normal.dot(path.direction);
            if sunk > 0.0 && (!is_leap || top.distance <= self.body.contact_distance()) {
                let rise = Path::by(
                    self.position,
                    lift.up() * (sunk / top.normal.dot(lift.up())),
                );
                let free = self
                    .cast(rise)
                    .map_or(rise.length, |ceiling| ceiling.distance);
                self.position = rise.at(free);
            }
        }
    }
}
