//! The roles of a scene as the layers of a physics engine.

use hitbox_scenes::Role;

/// A membership and a filter for the peers, where two colliders meet only if each asks for the
/// other. Every role gets a layer, and asks for just those that it can hit.
pub fn mutual_layers(role: Role) -> [u32; 2] {
    use Role::*;
    let roles = [Plain, Tile, Player, Enemy, Shot, Bullet, Red, Blue].into_iter();
    let partners = roles.filter(|&other| role.can_hit(other));
    [
        1 << role as u32,
        partners.map(|other| 1 << other as u32).sum(),
    ]
}
