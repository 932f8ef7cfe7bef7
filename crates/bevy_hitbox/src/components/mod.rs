//! What a game puts on an entity, beside its [`Collider`](crate::Collider).

mod crowd_agent;
mod hit_layers;
mod hit_once;
mod hit_order;
mod hit_owner;
mod hit_space;
mod one_way;
mod static_collider;
mod swept;

pub use crowd_agent::CrowdAgent;
pub use hit_layers::HitLayers;
pub use hit_once::HitOnce;
pub use hit_order::HitOrder;
pub(crate) use hit_order::Order;
pub use hit_owner::HitOwner;
pub use hit_space::HitSpace;
pub use one_way::OneWayCollider;
pub use static_collider::StaticCollider;
pub use swept::Swept;
