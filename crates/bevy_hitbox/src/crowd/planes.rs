//! Keeps agents on the open side of the walls near them.

use bevy::math::Vec2;

use super::kernels::{Body, Place};

/// Two planes are parallel if the sine of their angle is less than this.
const PARALLEL: f32 = 1e-6;

/// A half-plane that an agent's move must end in: `normal.dot(move) >= distance`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plane {
    pub normal: Vec2,
    pub distance: f32,
}

/// The planes of those agents of a chunk that are near a wall.
#[derive(Default)]
pub(super) struct WallPlanes {
    /// Each one's place in the chunk, and how many planes it has.
    agents: Vec<[u16; 2]>,
    planes: Vec<Plane>,
}

impl WallPlanes {
    pub fn clear(&mut self) {
        self.agents.clear();
        self.planes.clear();
    }

    #[inline(always)]
    pub fn add(&mut self, agent: usize, planes: impl ExactSizeIterator<Item = Plane>) {
        if planes.len() > 0 {
            self.agents.push([agent as u16, planes.len() as u16]);
            self.planes.extend(planes);
        }
    }

    /// Puts each agent at the nearest place that its planes allow, or back at its start if none does.
    pub fn confine(&self, bodies: &[Body], places: &mut [Place]) {
        let mut rest = &self.planes[..];
        for [agent, count] in self.agents.iter().map(|it| it.map(usize::from)) {
            let planes = rest.split_off(..count).expect("they were added together");
            let start = Vec2::from_slice(&bodies[agent]);
            let allowed = nearest_move(planes, Vec2::from_slice(&places[agent]) - start);
            (start + allowed.unwrap_or_default()).write_to_slice(&mut places[agent]);
        }
    }
}

/// The move nearest to `wish` that ends in all the planes, if there is one. This is Seidel's
/// incremental method: a move that breaks a plane goes onto its line, as far along as the earlier
/// planes allow.
#[inline(always)]
pub(super) fn nearest_move(planes: &[Plane], wish: Vec2) -> Option<Vec2> {
    let mut best = wish;
    for (number, plane) in planes.iter().enumerate() {
        if plane.normal.dot(best) >= plane.distance {
            continue;
        }
        let (foot, tangent) = (plane.normal * plane.distance, plane.normal.perp());
        let (mut least, mut most) = (f32::NEG_INFINITY, f32::INFINITY);
        for earlier in &planes[..number] {
            let rate = earlier.normal.dot(tangent);
            let lack = earlier.distance - earlier.normal.dot(foot);
            if rate > PARALLEL {
                least = least.max(lack / rate);
            } else if rate < -PARALLEL {
                most = most.min(lack / rate);
            } else if lack > 0.0 && earlier.normal.dot(plane.normal) < 0.0 {
                return None;
            }
        }
        if least > most {
            return None;
        }
        best = foot + tangent * wish.dot(tangent).clamp(least, most);
    }
    Some(best)
}
