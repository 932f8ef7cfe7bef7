//! Many colliders on one spot.

use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::queries::*;

#[test]
fn two_shapes_on_one_spot_get_opposite_normals() {
    let shapes = [
        Collider::circle(2.0),
        Collider::rectangle(3.0, 3.0),
        Collider::capsule(1.0, 2.0),
        Collider::ellipse(2.0, 1.0),
        Collider::from(RegularPolygon::new(2.0, 6)),
        Collider::polyline(1.0, [Vec2::NEG_X, Vec2::ZERO, Vec2::X]),
    ];
    let (mut level, spot) = (Level::new(), vec2(3.3, -7.1));
    let crowd: Vec<_> = (shapes.iter().chain(&shapes))
        .map(|shape| (level.spawn(spot, shape.clone()), shape))
        .collect();
    level.pass_and_ask(|space| {
        for &(entity, shape) in &crowd {
            let contacts = space.contacts(shape, spot, ALL.excluding(&[entity]));
            assert_eq!(contacts.len(), crowd.len() - 1);
            for (other, contact) in contacts {
                assert_eq!(space.contact(entity, other), Some(contact));
                let opposite = space.contact(other, entity).unwrap();
                assert_eq!(
                    (opposite.depth, -opposite.normal),
                    (contact.depth, contact.normal)
                );
                assert!(contact.depth > 0.0 && contact.normal.is_normalized());
            }
        }
    });
}

#[test]
fn contacts_push_a_pile_apart() {
    let (mut level, shape) = (Level::new(), Collider::circle(1.0));
    let crowd: Vec<_> = (0..8)
        .map(|_| level.spawn(Vec2::ZERO, shape.clone()))
        .collect();
    let push_apart = |space: SpatialQuery,
                      mut units: Query<(Entity, &Collider, &mut Transform)>| {
        for (entity, shape, mut transform) in &mut units {
            for (_, contact) in space.contacts(shape, *transform, ALL.excluding(&[entity])) {
                transform.translation +=
                    (contact.normal * (contact.depth / 2.0 + 0.01)).extend(0.0);
            }
        }
    };
    level.update();
    assert_eq!(
        level.world().resource::<Hits>().len(),
        crowd.len() * (crowd.len() - 1)
    );
    level.add_systems(Update, push_apart);
    (0..100).for_each(|_| level.update());
    assert!(level.world().resource::<Hits>().is_empty());
}

#[test]
fn each_of_a_collapsed_crowd_looks_at_only_a_few_to_find_its_five_nearest() {
    const CROWD: usize = 5000;
    let mut level = Level::new();
    let unit = (Collider::circle(4.0), HitLayers::new(1, 0));
    let crowd: Vec<_> = (0..CROWD)
        .map(|_| level.spawn(Vec2::ONE, unit.clone()))
        .collect();
    level.update();
    for (to, point) in MEASURES
        .into_iter()
        .flat_map(|to| [(to, Vec2::ONE), (to, vec2(90.0, 7.0))])
    {
        let looks = AtomicUsize::new(0);
        let count_looks = |_| looks.fetch_add(1, Relaxed) < usize::MAX;
        level.ask(|space| {
            for &entity in &crowd {
                let found = space.k_nearest(
                    point,
                    5,
                    FAR,
                    to,
                    ALL.excluding(&[entity]).matching(&count_looks),
                );
                let lowest = crowd
                    .iter()
                    .copied()
                    .filter(|&other| other != entity)
                    .take(5);
                assert!(found.map(|neighbor| neighbor.entity).eq(lowest));
            }
        });
        let looks = looks.into_inner();
        assert!(looks < 50 * CROWD, "{looks} looks by {to:?} from {point}");
    }
}

#[test]
fn keys_do_not_make_a_search_for_the_nearest_look_at_the_whole_pile() {
    const CROWD: usize = 2000;
    for keyed in [0, 1, CROWD] {
        let mut level = Level::new();
        level.spawn(Vec2::splat(9000.0), (Collider::point(), HitOrder(u64::MAX)));
        let unit = (Collider::circle(4.0), HitLayers::new(1, 0));
        let mut crowd: Vec<_> = (0..CROWD)
            .map(|_| level.spawn(Vec2::ONE, unit.clone()))
            .collect();
        crowd[CROWD - keyed..].reverse();
        crowd.rotate_right(keyed);
        let keys = crowd[..keyed].iter().copied().zip((0..).map(HitOrder));
        level.world_mut().insert_batch(keys);

        let looks = AtomicUsize::new(0);
        let count_looks = |_| looks.fetch_add(1, Relaxed) < usize::MAX;
        level.pass_and_ask(|space| {
            for (&entity, to) in crowd.iter().zip(MEASURES.into_iter().cycle()) {
                let me = [entity];
                let found = space.nearest(
                    Vec2::ONE,
                    FAR,
                    to,
                    ALL.excluding(&me).matching(&count_looks),
                );
                assert_eq!(
                    found.unwrap().entity,
                    crowd[usize::from(entity == crowd[0])]
                );
            }
        });
        let looks = looks.into_inner();
        assert!(looks < 50 * CROWD, "{looks} looks with {keyed} keys");
    }
}
