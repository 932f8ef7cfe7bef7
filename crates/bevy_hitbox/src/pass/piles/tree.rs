//! A tree of boxes that move, which can be searched with an early exit.
//!
//! It is plain scalar code, and its shape follows from the bodies and their order alone. So what a
//! search finds first depends on no setting.

use core::ops::{ControlFlow, Range};

use bevy::ecs::entity::Entity;
use bevy::math::{Vec2, Vec4, Vec4Swizzles};
use hitbox_broadphase::{Aabb, BoxId, Layers};

use crate::space::LinearQuadtree;

const LEAF_LEN: usize = 8;

/// Two bodies of one side never pair, unless that is [`Any`](Self::Any).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Side {
    Any,
    /// Scenery. In the search for the hits of members, it is all colliders.
    Passive,
    Members,
}

/// A collider or a member, or all that lie under a node.
#[derive(Clone, Copy)]
pub(crate) struct Body {
    /// A box is its least corner and minus its greatest. These are at the last pass, and now.
    boxes: [Vec4; 2],
    /// The box of all its way.
    swept: Vec4,
    pub layers: Layers,
    /// If they all have the same.
    owner: Option<Entity>,
    pub side: Side,
}

impl Body {
    pub fn new(swept: Aabb, travel: Vec2, (layers, owner, side): (Layers, Entity, Side)) -> Self {
        let swept = Vec4::from((Vec2::from(swept.min), -Vec2::from(swept.max)));
        let travel = Vec4::from((travel, -travel));
        let sizes = swept.abs().max(swept.abs().zwxy());
        let padded = swept - sizes * (16.0 * f32::EPSILON);
        Self {
            boxes: [-travel, travel].map(|way| padded + way.max(Vec4::ZERO)),
            swept,
            layers,
            owner: Some(owner),
            side,
        }
    }

    pub fn of(tree: &LinearQuadtree, id: BoxId, side: Side) -> Self {
        let (contents, proxies) = (tree.index.contents(id.partition()), &tree.proxies);
        let labels = (contents.layers[id.slot()], proxies.owner(id), side);
        Self::new(contents.boxes[id.slot()], proxies.travel(id), labels)
    }

    fn union(self, other: Self) -> Self {
        Self {
            boxes: [0, 1].map(|time| self.boxes[time].min(other.boxes[time])),
            swept: self.swept.min(other.swept),
            layers: Layers {
                member_of: self.layers.member_of | other.layers.member_of,
                detects: self.layers.detects | other.layers.detects,
            },
            owner: self.owner.filter(|_| self.owner == other.owner),
            side: self.side,
        }
    }

    /// Twice its center at the last pass, and now.
    fn centers(&self) -> Vec4 {
        let [before, now] = self.boxes.map(|it| it.xy() - it.zw());
        Vec4::from((before, now))
    }

    /// Whether the two can pair, and their boxes are in one place at one time.
    #[inline(always)]
    fn meets(&self, other: &Self) -> bool {
        crate::work::step();
        if !((self.swept + other.swept.zwxy()).cmplt(Vec4::ZERO).all()
            && self.layers.interacts_with(other.layers)
            && self.owner != other.owner)
        {
            return false;
        }
        // Each of the four gaps changes at a steady rate.
        let [before, now] = [0, 1].map(|time| self.boxes[time] + other.boxes[time].zwxy());
        let [is_open_before, is_open_now] = [before, now].map(|gaps| gaps.cmpgt(Vec4::ZERO));
        !(is_open_before | is_open_now).any() || {
            let crossing = before / (before - now);
            let from = Vec4::select(is_open_before, crossing, Vec4::ZERO).max_element();
            let until = Vec4::select(is_open_now, crossing, Vec4::ONE).min_element();
            !(is_open_before & is_open_now).any() && from <= until + 8.0 * f32::EPSILON
        }
    }
}

/// The bodies of one class, halved again and again. The children of node `n` are `2n` and `2n + 1`.
pub(super) struct Tree {
    /// The numbers of its bodies.
    pub numbers: Vec<u32>,
    bodies: Vec<Body>,
    nodes: Vec<Body>,
}

impl Tree {
    /// There must be at least one of the `numbers`.
    pub fn new(all: &[Body], numbers: Vec<u32>) -> Self {
        let centers = |&number: &u32| (all[number as usize].centers(), number);
        let mut items: Vec<_> = numbers.iter().map(centers).collect();
        let leaves = numbers.len().div_ceil(LEAF_LEN).next_power_of_two();
        let mut nodes = vec![all[numbers[0] as usize]; 2 * leaves];
        build(all, &mut items, 1, &mut nodes);
        Self {
            numbers: items.iter().map(|item| item.1).collect(),
            bodies: items.iter().map(|item| all[item.1 as usize]).collect(),
            nodes,
        }
    }

    /// Visits the number of each body that `body` meets, from position `start` on and then round.
    #[inline]
    pub fn search(
        &self,
        body: &Body,
        start: usize,
        visit: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (len, side) = (self.bodies.len(), self.bodies[0].side);
        if side == body.side && side != Side::Any {
            return ControlFlow::Continue(());
        }
        let mut windows = [start..len, 0..start].into_iter();
        windows.try_for_each(|window| self.descend(body, (1, 0..len), &window, visit))
    }

    fn descend(
        &self,
        body: &Body,
        (node, Range { start, end }): (usize, Range<usize>),
        window: &Range<usize>,
        visit: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let wanted = start.max(window.start)..end.min(window.end);
        if wanted.is_empty() || !body.meets(&self.nodes[node]) {
            ControlFlow::Continue(())
        } else if end - start <= LEAF_LEN {
            let mut met = wanted.filter(|&at| body.meets(&self.bodies[at]));
            met.try_for_each(|at| visit(self.numbers[at]))
        } else {
            let middle = start.midpoint(end);
            self.descend(body, (2 * node, start..middle), window, visit)?;
            self.descend(body, (2 * node + 1, middle..end), window, visit)
        }
    }
}

/// Each of the `items` is a body's centers and its number.
fn build(all: &[Body], items: &mut [(Vec4, u32)], node: usize, nodes: &mut [Body]) {
    if items.len() <= LEAF_LEN {
        items.sort_unstable_by_key(|item| item.1);
        let bodies = items.iter().map(|item| all[item.1 as usize]);
        nodes[node] = bodies.reduce(Body::union).expect("no half is empty");
        return;
    }
    let widen = |[min, max]: [Vec4; 2], item: &(Vec4, u32)| [min.min(item.0), max.max(item.0)];
    let [min, max] = items.iter().fold([items[0].0; 2], widen);
    let (axis, middle) = ((max - min).max_position(), items.len() / 2);
    // Adding zero makes the two zeros one.
    let place = |item: &(Vec4, u32)| item.0[axis] + 0.0;
    items.select_nth_unstable_by(middle, |a, b| {
        place(a).total_cmp(&place(b)).then(a.1.cmp(&b.1))
    });
    let (low, high) = items.split_at_mut(middle);
    build(all, low, 2 * node, nodes);
    build(all, high, 2 * node + 1, nodes);
    nodes[node] = nodes[2 * node].union(nodes[2 * node + 1]);
}
