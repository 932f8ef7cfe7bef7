//! Holds the closed forms for upright shapes to their general twins.

use bevy::math::{DMat2, DVec2};
use fastrand::Rng;

use crate::geometry::cast::{Encounter, Skin};
use crate::geometry::composite::part_hit::contact_point;
use crate::geometry::composite::parts::Part;
use crate::geometry::composite::swept_aabb::Path;
use crate::geometry::convex::axis_aligned::AxisAlignedDifference;
use crate::geometry::convex::{Convex, Core, Margin};
use crate::geometry::world_shape::WorldShape;

fn any_upright(rng: &mut Rng) -> Convex<'static> {
    let [center, half] = [9.0, 2.0].map(|most| DVec2::new(rng.f64(), rng.f64()) * most + 0.1);
    let (core, radius) = match rng.u8(..3) {
        0 => (Core::Point, half.x),
        1 => (Core::Segment(half.with_x(0.0)), half.x),
        _ => (Core::Parallelogram(DMat2::from_diagonal(half)), 0.0),
    };
    let margin = Margin::Round(radius);
    Convex {
        center,
        core,
        margin,
    }
}

#[test]
fn an_upright_cast_ends_as_the_general_one_does() {
    let (rng, mut stops, mut overlaps) = (&mut Rng::with_seed(1), 0, 0);
    let skin = Skin::of(&WorldShape::point(Default::default()));
    for _ in 0..20_000 {
        let (mover, obstacle) = (any_upright(rng), any_upright(rng));
        let directions = [DVec2::from_angle(rng.f64() * 7.0), DVec2::X, DVec2::NEG_Y];
        let path = Path::along(directions[rng.usize(..3)], 99.0);
        let [a, b] = [mover, obstacle].map(|it| it.as_axis_aligned().unwrap());
        let difference = AxisAlignedDifference::new(&a, &b);
        let found = Encounter::of_uprights(&difference, path, skin.against(&obstacle));
        let expected = skin.encounter(&Part::new(mover, 0), &Part::new(obstacle, 0), path);
        let case = format!("{mover:?} {obstacle:?} {path:?}: {found:?} {expected:?}");
        let (found, expected) = match (found, expected) {
            (Encounter::Passes, Encounter::Passes | Encounter::Grazes) => continue,
            (Encounter::Overlaps(found), Encounter::Overlaps(expected)) => {
                overlaps += 1;
                (found, expected)
            }
            (Encounter::Stops(found), Encounter::Stops(expected)) => {
                stops += 1;
                let travel = path.at(found.distance);
                let point = contact_point(&mover.moved(travel), &obstacle, found.normal);
                assert!(
                    b.contact_point(&a.moved(travel), found.normal)
                        .abs_diff_eq(point, 1e-4),
                    "{case}"
                );
                (found, expected)
            }
            _ => panic!("{case}"),
        };
        assert!((found.distance - expected.distance).abs() < 1e-6, "{case}");
        assert!(found.normal.abs_diff_eq(expected.normal, 1e-4), "{case}");
    }
    assert!(stops > 2000 && overlaps > 2000, "{stops} {overlaps}");
}
