//! Colliders in different spaces never meet, and each space is as it would be alone.

mod membership;
mod rooms;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::support::*;
