//! A swarm in a scene. Each member's pose is one record, so positions and rotations cannot get out of step.

use bevy::math::{Rot2, Vec2};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::HitSwarm;
use crate::member_id::MemberId;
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
    /// By member. Without them, the members are counted from 0.
    #[serde(default)]
    ids: Vec<MemberId>,
    #[serde(default)]
    next_id: MemberId,
    /// By member, unless all are 1.
    #[serde(default)]
    scales: Vec<f32>,
}

impl Serialize for HitSwarm {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let poses = self.positions.iter().zip(&self.rotations);
        let members = poses.map(|(at, turn)| [at.x, at.y, turn.cos, turn.sin]);
        let stored = Stored {
            shape: self.collider().shape().clone(),
            offset: self.collider().offset(),
            members: members.collect(),
            ids: self.ids.clone(),
            next_id: self.next_id,
            scales: self.scales().unwrap_or_default().to_vec(),
        };
        stored.serialize(output)
    }
}

impl<'de> Deserialize<'de> for HitSwarm {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let stored = Stored::deserialize(input)?;
        for (name, len) in [("ids", stored.ids.len()), ("scales", stored.scales.len())] {
            if len != 0 && len != stored.members.len() {
                let members = stored.members.len();
                return Err(Error::custom(format!(
                    "a swarm has {members} members, but {len} {name}"
                )));
            }
        }
        let mut sorted = stored.ids.clone();
        sorted.sort_unstable();
        if let Some(same) = sorted.windows(2).find(|it| it[0] == it[1]) {
            return Err(Error::custom(format!(
                "two members of a swarm have {:?}",
                same[0]
            )));
        }

        let mut swarm = Self::new(Collider::new(stored.shape).with_offset(stored.offset));
        for [x, y, cos, sin] in stored.members {
            swarm.push(Vec2::new(x, y), Rot2 { cos, sin });
        }
        if let Some(last) = sorted.last() {
            (swarm.ids, swarm.next_id) = (stored.ids, last.next());
        }
        swarm.next_id = swarm.next_id.max(stored.next_id);
        swarm.extras.scales = Some(stored.scales).filter(|it| !it.is_empty());
        Ok(swarm)
    }
}
