use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use clap::ValueEnum;

use super::*;
use crate::{
    measure::options::options,
    scenes::variants::agreement::{Agreement, compare_rays},
};

fn variant(name: &str) -> Variant {
    Variant::from_str(name, false).unwrap()
}

/// The variant and its twin after three frames.
fn played(name: &str, count: usize) -> [Game; 2] {
    [Side::Variant, Side::Twin].map(|side| {
        let mut game = variant(name).game(side, count, 1);
        (0..3).for_each(|_| _ = game.update());
        game
    })
}

fn count<C: Component>(game: &mut Game) -> usize {
    let world = game.world();
    world.query::<&C>().iter(world).count()
}

#[test]
fn every_variant_agrees_with_its_twin_and_skips_no_collider() {
    for variant in Variant::value_variants() {
        for size in [4, 60] {
            let [own, twin] = played(variant.name, size);
            let name = variant.name;
            assert_eq!(variant.agreement.check(&own, &twin), Ok(()), "{name}");
            assert_eq!(
                [own.stats().skipped, twin.stats().skipped],
                [0, 0],
                "{name}"
            );
        }
    }
}

#[test]
fn turnover_ends_hits_by_despawning() {
    let despawned = played("turnover", 5000).map(|game| {
        let mut ends = game.app.world().resource::<Hits>().ended();
        ends.any(|it| it.reason == EndReason::Despawned)
    });
    assert_eq!(despawned, [true, false]);
}

#[test]
fn turned_shapes_make_as_many_hits_as_circles() {
    for shape in ["rectangles", "capsules", "ellipses", "hexagons"] {
        let [own, twin] = played(&format!("crowd-{shape}"), 2000).map(|game| game.pairs());
        assert_ne!(own, twin, "{shape}");
        assert!(own.len().abs_diff(twin.len()) < twin.len() / 12, "{shape}");
    }
}

#[test]
fn bullets_alternate_among_fifty_emitters_that_move() {
    let [mut own, mut twin] = played("bullets-children", 200);
    assert_eq!(count::<ChildOf>(&mut twin), 0);
    let world = own.world();
    let parents: Vec<Entity> = (world.query::<&ChildOf>().iter(world))
        .map(ChildOf::parent)
        .collect();
    assert_eq!(parents[..150], parents[50..]);
    assert_eq!(count::<Children>(&mut own), 50);
    let before = *own.world().get::<Transform>(parents[0]).unwrap();
    own.update();
    let after = own.world().get::<Transform>(parents[0]).unwrap();
    assert!(before.translation != after.translation && before.rotation != after.rotation);
}

#[test]
fn chains_are_as_deep_as_they_say() {
    let [mut own, mut twin] = played("chains", 300);
    assert_eq!([&mut own, &mut twin].map(count::<ChildOf>), [297, 150]);
    assert!(!own.pairs().is_empty());
}

#[test]
fn walkers_touch_the_terrain_and_their_rays_hit_it() {
    let [own, twin] = played("terrain", 500);
    assert_eq!([own.stats().colliders, twin.stats().colliders], [51, 549]);
    assert!((15..45).contains(&own.pairs().len()));
    assert!(own.answers().count() >= 45);
}

#[test]
fn the_region_query_finds_bullets() {
    let [own, twin] = played("region-query", 3000).map(|game| game.answers().count());
    assert!(own > 0 && twin == 0);
}

#[test]
fn a_tile_goes_each_frame() {
    let [mut own, mut twin] = played("despawned-tile", 200);
    let tiles = [&mut own, &mut twin].map(count::<StaticCollider>);
    assert_eq!(tiles, [197, 200]);
}

#[test]
fn one_cell_differs_from_the_cave_every_other_frame() {
    let mut game = variant("dug-cell").game(Side::Variant, 100 * 100, 1);
    let cells = |game: &mut Game| {
        let world = game.world();
        let mut levels = world.query_filtered::<&Collider, With<StaticCollider>>();
        let ColliderShape::Tiles(map) = levels.single(world).unwrap().shape() else {
            panic!("the level is a tile map");
        };
        let cell = |index: u32| map.get(UVec2::new(index % 100, index / 100)).unwrap();
        (0..100 * 100).map(cell).collect::<Vec<_>>()
    };
    let first = cells(&mut game);
    let changed = [(); 4].map(|()| {
        game.update();
        let now = cells(&mut game);
        now.iter().zip(&first).filter(|(a, b)| a != b).count()
    });
    assert_eq!(changed, [1, 0, 1, 0]);
    assert!(!game.pairs().is_empty());
}

#[test]
fn long_rays_cross_a_hundred_cells_and_some_lines_of_sight_are_clear() {
    let [own, twin] = played("grid-rays", 10_000);
    assert_eq!(Agreement::SameButForGrazes.check(&own, &twin), Ok(()));
    let distances = own.answers().rays.iter().map(|ray| ray.unwrap());
    let cells = distances.sum::<f32>() / 10_000.0 / hitbox_scenes::Cave::CELL;
    assert!(cells > 100.0, "{cells}");

    let [blocked, _] = played("grid-sight", 500).map(|game| game.answers().count());
    assert!((125..375).contains(&blocked), "{blocked}");
}

#[test]
fn shots_bounce_alike_in_both_twins_and_stay_out_of_the_rock() {
    use crate::scenes::variants::shots::{RADIUS, Velocity};
    use bevy::ecs::system::RunSystemOnce;

    let buried = |space: SpatialQuery, shots: Query<&Transform, With<Velocity>>| {
        let ball = Collider::circle(RADIUS - 0.01);
        let is_buried = |shot: &&Transform| space.overlapping(&ball, *shot, default()).len() > 0;
        shots.iter().filter(is_buried).count()
    };
    let mut twins = played("bouncing-shots", 300);
    for game in &mut twins {
        for _ in 0..40 {
            game.update();
            assert_eq!(game.world().run_system_once(buried).unwrap(), 0);
        }
        assert!(game.answers().count() > 150, "few have bounced");
    }
    let [own, twin] = &twins;
    assert_eq!(Agreement::SameButForCorners.check(own, twin), Ok(()));
}

#[test]
fn short_casts_and_rays_meet_no_rock() {
    for name in ["short-casts", "short-rays"] {
        for game in played(name, 200) {
            assert_eq!(game.answers().rays, [None; 200], "{name}");
        }
    }
}

#[test]
fn every_query_finds_the_ground_at_any_detail() {
    let is_of_detail = |name: &&str| name.starts_with("finer-") || name.starts_with("longer-");
    let names = Variant::value_variants().iter().map(|variant| variant.name);
    let names: Vec<_> = names.filter(is_of_detail).collect();
    assert_eq!(names.len(), 14);
    for name in names {
        for game in played(name, 400) {
            assert_eq!(game.answers().count(), 96, "{name}");
        }
    }
}

#[test]
fn the_dear_pairs_touch_or_miss_as_they_say() {
    for (name, count, found) in [
        ("buried-bullet", 100 * 100, 1),
        ("wheel-in-housing", 300, 0),
        ("deep-contact", 200, 1),
        ("round-ellipse", 3, 3),
        ("polyline-overlaps", 200, 0),
        ("lone-lasers", 5, 0),
    ] {
        let results = played(name, count).map(|game| game.pairs().len() + game.answers().count());
        assert_eq!(results, [found; 2], "{name}");
    }
    let [swept, unswept] = played("swept-outlines", 80).map(|game| game.pairs().len());
    assert!(swept >= unswept && unswept > 20, "{swept} {unswept}");
}

#[test]
fn about_half_of_the_actors_touch_either_island() {
    for game in played("long-coast", 5000) {
        let touching = game.pairs().len();
        assert!((175..325).contains(&touching), "{touching}");
    }
}

#[test]
fn keys_change_the_order_of_the_hits() {
    let [own, twin] = played("hit-order", 200).map(|mut game| {
        let hits = game.world().resource::<Hits>().started();
        let entities = hits.into_iter().map(|hit| hit.entity.index_u32());
        entities.collect::<Vec<_>>()
    });
    assert!(twin.len() > 20 && twin.is_sorted() && !own.is_sorted());
}

#[test]
fn turning_swords_also_hit_what_is_on_their_arcs() {
    let [own, twin] = played("turning-swords", 3000).map(|game| game.pairs().len());
    assert!(twin > 300 && 2 * own > 3 * twin, "{own} {twin}");
}

#[test]
fn the_layers_take_as_many_values_as_they_say() {
    let values = played("many-layers", 50).map(|mut game| {
        let world = game.world();
        let mut layers = world.query::<&HitLayers>();
        let values: std::collections::HashSet<_> = layers.iter(world).collect();
        values.len()
    });
    // The player and the bullets have one each.
    assert_eq!(values, [202, 22]);
}

#[test]
fn a_volley_never_hits_itself() {
    for name in ["swept-volley", "swept-block"] {
        let [own, twin] = played(name, 50).map(|game| game.stats().hits);
        assert_eq!([own, twin], [0, 50 * 49]);
    }
}

#[test]
fn after_their_run_in_shots_meet_monsters_that_they_have_pierced() {
    let run = run(&variant("hit-once-late"), 100, &options("--frames 1")).unwrap();
    let hits = [run.own.hits, run.twin.unwrap().hits];
    assert!(0 < hits[0] && hits[0] < hits[1], "{hits:?}");
}

#[test]
fn everything_in_a_pile_overlaps_and_some_shots_are_inside_it() {
    for game in played("swept-pile", 30) {
        assert_eq!(game.stats().hits, 30 * 29);
    }
    let [own, _] = played("nearest-in-pile", 100);
    let inside = own.answers().rays.iter().filter(|&&it| it == Some(0.0));
    assert!((10..60).contains(&inside.count()));
}

#[test]
fn shifted_colliders_jump_before_every_pass() {
    let [mut own, _] = played("shifted-sweeps", 10);
    let places = [(); 3].map(|()| {
        own.update();
        let world = own.world();
        let mut balls = world.query::<&Transform>();
        balls.iter(world).next().unwrap().translation
    });
    for two in places.windows(2) {
        assert!((two[0].distance(two[1]) - 5000.0).abs() < 10.0, "{two:?}");
    }
}

#[test]
fn rooms_on_one_spot_give_the_events_of_rooms_laid_apart() {
    let [own, twin] = played("rooms", 500);
    assert!(own.events().len() > 100);
    assert_eq!(Agreement::SameEvents.check(&own, &twin), Ok(()));

    let [reordered, plain] = played("hit-order", 200);
    let error = Agreement::SameEvents.check(&reordered, &plain).unwrap_err();
    assert!(error.contains("another order"), "{error}");
}

#[test]
fn twins_that_disagree_fail_the_run() {
    let mut wrong = variant("crowd-capsules");
    wrong.agreement = Agreement::Same;
    let error = run(&wrong, 100, &options("--frames 1")).unwrap_err();
    assert!(error.contains("of its twin's"), "{error}");

    let pairs = [[1, 2], [1, 3]];
    assert!(Agreement::Fewer.compare_pairs(&pairs[..1], &pairs).is_ok());
    assert!(Agreement::Fewer.compare_pairs(&pairs, &pairs[..1]).is_err());
    assert!(compare_rays(&[Some(1.0), None], &[Some(1.001), None], 0).is_ok());
    assert!(compare_rays(&[Some(1.0)], &[Some(1.1)], 0).is_err());
    assert!(compare_rays(&[Some(1.0)], &[None], 0).is_err());
    assert!(compare_rays(&[Some(1.0); 2], &[None, Some(1.0)], 1).is_ok());
    assert!(compare_rays(&[Some(1.0); 2], &[None; 2], 1).is_err());
}

#[test]
fn a_target_holds_only_at_the_variants_own_size() {
    let mut small = variant("crowd-circles");
    small.count = 30;
    let at_most = |count| run(&small, count, &options("--frames 1")).unwrap().at_most;
    assert_eq!([at_most(30), at_most(20)], [Some(1.2), None]);
}
