//! Random bodies that move at random areas.

use super::drawing::compound;
use crate::contact::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Numbers {
    /// Sizes, places and motions are whole, so shapes often touch exactly.
    Whole,
    /// They are not, and shapes may be turned.
    Random,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Point,
    Segment,
    Circle,
    Rectangle,
    Capsule,
    Triangle,
    Polyline,
    /// A concave polygon.
    Hook,
    /// A compound of a circle and a segment.
    Pin,
    Ellipse,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub area: Drawing,
    pub area_angle: f32,
    pub kind: Kind,
    /// Half the body's extent. A segment goes from minus this to this.
    pub size: Vec2,
    pub angle: f32,
    pub start: Vec2,
    pub motion: Vec2,
}

impl Case {
    pub fn random(rng: &mut Rng, numbers: Numbers) -> Self {
        use Kind::*;
        let kinds = [
            Point, Segment, Segment, Circle, Rectangle, Rectangle, Capsule, Triangle, Polyline,
            Hook, Pin, Ellipse,
        ];
        let is_whole = numbers == Numbers::Whole;
        // An ellipse is not exact.
        let kind = kinds[rng.usize(..kinds.len() - usize::from(is_whole))];
        // Even numbers meet the lines of the area's grid more often.
        let grain = f32::from(rng.u8(1..=2));
        let round = |it: Vec2| match numbers {
            Numbers::Whole => (it / grain).round() * grain,
            Numbers::Random => it,
        };
        let mut size = round(point_within(rng, 1.5) + 2.5);
        if kind == Segment {
            size *= [Vec2::X, Vec2::Y, Vec2::ONE, vec2(1.0, -1.0)][rng.usize(..4)];
        }
        let start = round(point_within(rng, 14.0));
        let aim = round(point_within(rng, 8.0)) - start;
        let motion = match rng.u8(..6) {
            0 => aim * Vec2::X,
            1 => aim * Vec2::Y,
            2 => aim.signum() * aim.abs().max_element(),
            _ => aim,
        };
        let mut angle = || match !is_whole && rng.bool() {
            true => between(rng, -3.0, 3.0),
            false => 0.0,
        };
        Self {
            area_angle: angle(),
            angle: angle(),
            area: Drawing::random(rng),
            kind,
            size,
            start,
            motion: if motion.length() < 1.0 {
                -8.0 * Vec2::Y
            } else {
                motion
            },
        }
    }

    pub fn body(&self, unit: f32) -> Collider {
        let size = self.size * unit;
        let Vec2 { x, y } = size;
        let corners = [vec2(-x, -y), vec2(x, -y), vec2(0.0, y)];
        match self.kind {
            Kind::Point => Collider::point(),
            Kind::Segment => Collider::segment(-size, size),
            Kind::Circle => Collider::circle(x),
            Kind::Rectangle => Collider::rectangle(2.0 * x, 2.0 * y),
            Kind::Capsule => Collider::capsule(x, 2.0 * y),
            Kind::Triangle => Collider::convex_polygon(corners).unwrap(),
            Kind::Polyline => Collider::polyline(unit, corners),
            Kind::Hook => polygon(&[(-x, -y), (x, -y), (x, 0.0), (0.0, 0.0), (0.0, y), (-x, y)]),
            Kind::Pin => compound([
                Collider::circle(unit),
                Collider::segment(Vec2::ZERO, Vec2::X * 2.0 * x),
            ]),
            Kind::Ellipse => Collider::ellipse(x, y),
        }
    }

    /// Whether the body covers no area as it moves, and so counts borders.
    pub fn is_ray(&self) -> bool {
        let is_along_itself = self.angle == 0.0 && self.size.perp_dot(self.motion) == 0.0;
        self.kind == Kind::Point || self.kind == Kind::Segment && is_along_itself
    }

    /// Whether some of the body has no thickness.
    pub fn is_thin(&self) -> bool {
        matches!(self.kind, Kind::Point | Kind::Segment | Kind::Pin)
    }

    /// The body moves at `area`, which is a form of this case's at `unit` times the size.
    pub fn trial(&self, area: &Collider, unit: f32) -> Trial {
        Trial {
            mover: self.body(unit),
            start: turned(self.start * unit, self.angle),
            motion: self.motion * unit,
            obstacle: area.clone(),
            place: turned(Vec2::ZERO, self.area_angle),
        }
    }

    /// The case with its start a little off, in each of eight directions.
    pub fn nudged(&self) -> [Self; 8] {
        nudges().map(|nudge| Self {
            start: self.start + nudge,
            ..self.clone()
        })
    }
}

/// Well above rounding and well below any size. None lies along an edge of whole numbers.
pub fn nudges() -> [Vec2; 8] {
    let eighth = core::f32::consts::FRAC_PI_4;
    core::array::from_fn(|index| Vec2::from_angle(0.37 + index as f32 * eighth) * 0.002)
}
