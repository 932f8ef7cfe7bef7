//! A swarm in a scene. Each member is one record, so positions and rotations cannot get out of step.

use bevy::math::{Rot2, Vec2};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::HitSwarm;
use crate::shape::{ColliderShape, collider::Collider};

#[derive(Serialize, Deserialize)]
#[serde(rename = "HitSwarm")]
struct Stored {
    shape: ColliderShape,
    #[serde(default)]
    offset: Vec2,
    /// Each is x, y, and the cosine and the sine of its rotation.
    #[serde(default)]
    members: Vec<[f32; 4]>,
}

impl Serialize for HitSwarm {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let poses = self.positions.iter().zip(&self.rotations);
        let members = poses.map(|(at, turn)| [at.x, at.y, turn.cos, turn.sin]);
        let stored = Stored {
            shape: self.collider().shape().clone(),
            offset: self.collider().offset(),
            members: members.collect(),
        };
        stored.serialize(output)
    }
}

impl<'de> Deserialize<'de> for HitSwarm {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let stored = Stored::deserialize(input)?;
        let mut swarm = Self::new(Collider::new(stored.shape).with_offset(stored.offset));
        for [x, y, cos, sin] in stored.members {
            swarm.push(Vec2::new(x, y), Rot2 { cos, sin });
        }
        Ok(swarm)
    }
}
