//! Members have exactly the overlaps that entities at the same poses have, on any settings.

use bevy::platform::collections::HashMap;

use crate::swarms::scenes::*;
use crate::swarms::*;

/// Swarms and colliders, and in the same world an entity for each member.
struct Twins {
    game: Game,
    /// The swarm and the index of each such entity.
    members: HashMap<Entity, (Entity, usize)>,
}

impl Twins {
    fn new() -> Self {
        Self {
            game: Game::new(),
            members: HashMap::new(),
        }
    }

    /// The entities have an owner in common with all swarms, so that they hit none.
    fn add(&mut self, shape: Collider, poses: &[Transform], layers: HitLayers) {
        let owner = HitOwner(Entity::from_raw_u32(1 << 30).unwrap());
        let swarm = (self.game).add((swarm_at(shape.clone(), poses), layers, owner));
        for (index, &pose) in poses.iter().enumerate() {
            let entity = self.game.add((shape.clone(), pose, layers, owner));
            self.members.insert(entity, (swarm, index));
        }
    }

    /// Runs a pass, and returns how many hits it found.
    #[track_caller]
    fn compare(&mut self) -> usize {
        let order = |&(swarm, index, other): &(Entity, usize, Entity)| {
            (swarm.index_u32(), index, other.index_u32())
        };
        let mut found = self.game.swarm_pass();
        // A member's own hits come earliest first.
        assert!(found.is_sorted_by_key(|it| (it.0.index_u32(), it.1)));
        found.sort_by_key(order);
        let of_entities = self.game.hits().pairs().filter_map(|hit| {
            let mut sides = [(hit.entity, hit.other), (hit.other, hit.entity)].into_iter();
            sides.find_map(|(own, other)| self.members.get(&own).map(|it| (it.0, it.1, other)))
        });
        let mut expected: Vec<_> = of_entities.collect();
        expected.sort_by_key(order);
        let first_difference = found.iter().zip(&expected).find(|(a, b)| a != b);
        assert_eq!((first_difference, found.len()), (None, expected.len()));
        found.len()
    }
}

fn poses(rng: &mut Rng, count: usize, reach: f32) -> Vec<Transform> {
    (0..count).map(|_| pose(rng, reach)).collect()
}

#[test]
fn members_of_every_shape_meet_every_kind_of_collider() {
    let rng = &mut Rng::with_seed(1);
    for kind in 0..2 * KINDS {
        println!("kind {kind}");
        let mut twins = Twins::new();
        let colliders = spawn_colliders(&mut twins.game, rng, 120, 150.0);
        // With far more colliders than members, these search the trees and have no grid.
        let bystander = (Collider::point(), at(0.0, 1e4), StaticCollider);
        twins.game.spawn_batch(vec![bystander; kind / KINDS * 2500]);
        let (count, layers) = (500, HitLayers::new(2, [0, 1, 5][kind % 3]));
        twins.add(shape(rng, kind), &poses(rng, count, 170.0), layers);
        let mut hits = 0;
        for _ in 0..3 {
            hits += twins.compare();
            stir(&mut twins.game, rng, &colliders);
        }
        assert!(hits > count / 8, "{hits}");
    }
}

#[test]
fn many_swarms_of_mixed_sizes_and_layers_meet_them_too() {
    let (rng, mut twins) = (&mut Rng::with_seed(2), Twins::new());
    let colliders = spawn_colliders(&mut twins.game, rng, 60, 200.0);
    for kind in 0..60 {
        let (count, layers) = (rng.usize(..70), HitLayers::new(2, rng.u32(..2)));
        twins.add(shape(rng, kind), &poses(rng, count, 200.0), layers);
    }
    twins.add(
        Collider::capsule(0.5, 300.0),
        &poses(rng, 30, 200.0),
        BULLET,
    );
    for _ in 0..3 {
        assert!(twins.compare() > 200);
        stir(&mut twins.game, rng, &colliders);
    }
}

#[test]
fn members_meet_a_tile_map_under_any_transform() {
    let rng = &mut Rng::with_seed(3);
    for kind in 0..3 * KINDS {
        println!("kind {kind}");
        let mut twins = Twins::new();
        let map = tiles(rng, uvec2(40, 36), vec2(16.0, 8.0)).with_offset(vec2(-320.0, -144.0));
        let scales = [Vec2::ONE, vec2(-1.0, 2.0), any_spot(rng, 3.0), Vec2::X];
        let scale = scales[rng.usize(..4) * usize::from(kind >= KINDS)];
        let map_pose = pose(rng, 20.0).with_scale(scale.extend(1.0));
        twins.game.add((map, map_pose, StaticCollider));
        twins.add(shape(rng, kind), &poses(rng, 500, 200.0), BULLET);
        let hits = twins.compare();
        assert!(hits < 500 && (hits > 10 || scale != Vec2::ONE), "{hits}");
    }
}

#[test]
fn members_meet_several_maps_among_other_colliders_and_at_the_far_end_of_a_huge_one() {
    let (rng, mut twins) = (&mut Rng::with_seed(10), Twins::new());
    let mut movers = spawn_colliders(&mut twins.game, rng, 40, 200.0);
    for number in 0..6 {
        let map = (
            tiles(rng, uvec2(35, 35), Vec2::splat(5.0)),
            pose(rng, 150.0),
        );
        movers.push(
            twins
                .game
                .spawn(map)
                .insert_if(Swept::default(), number == 0)
                .id(),
        );
    }
    let mut huge = HitTileMap::new(uvec2(1 << 20, 100), Vec2::splat(3.3));
    for _ in 0..1000 {
        huge.set(
            uvec2((1 << 20) - rng.u32(1..100), rng.u32(..100)),
            HitTile::Solid,
        );
    }
    twins
        .game
        .add((Collider::tiles(huge), at(150.0 - 3.3 * 1_048_576.0, -150.0)));
    for kind in [0, 1, 3, 7] {
        twins.add(shape(rng, kind), &poses(rng, 700, 200.0), BULLET);
    }
    for _ in 0..2 {
        assert!(twins.compare() > 1000);
        stir(&mut twins.game, rng, &movers);
    }
}

#[test]
fn members_on_the_lines_between_tiles_hit_as_entities_do() {
    let rng = &mut Rng::with_seed(4);
    let lattice = (0..41 * 41).map(|it| at((it % 41 - 4) as f32, (it / 41 - 4) as f32));
    let lattice: Vec<_> = lattice.collect();
    for shape in [
        Collider::point(),
        Collider::circle(1.0),
        Collider::rectangle(4.0, 2.0),
        Collider::segment(Vec2::NEG_X, Vec2::X),
    ] {
        let mut twins = Twins::new();
        twins.game.add(tiles(rng, uvec2(8, 8), Vec2::splat(4.0)));
        twins.add(shape, &lattice, BULLET);
        assert!(twins.compare() > 100);
    }
}

#[test]
fn it_holds_in_any_unit_and_far_from_the_origin() {
    let rng = &mut Rng::with_seed(5);
    for (unit, origin) in [
        (1e-6, 0.0),
        (0.01, 50.0),
        (1.0, -3e6),
        (1e6, 9e11),
        (1e-20, 0.0),
    ] {
        println!("{unit} at {origin}");
        let mut twins = Twins::new();
        let mut poses = poses(rng, 1100, 100.0);
        for pose in &mut poses {
            pose.translation = pose.translation * unit + origin;
        }
        for pose in poses.drain(..100) {
            twins
                .game
                .add((any_shape(rng), pose.with_scale(Vec3::splat(unit))));
        }
        twins
            .game
            .add((tiles(rng, uvec2(9, 9), Vec2::splat(8.0 * unit)), poses[0]));
        twins.add(Collider::capsule(unit, 6.0 * unit), &poses, BULLET);
        assert!(twins.compare() > 100);
    }
}

#[test]
fn members_that_barely_touch_or_barely_miss_hit_as_entities_do() {
    let rng = &mut Rng::with_seed(11);
    for case in 0..4 * KINDS {
        let (mut twins, shape) = (Twins::new(), shape(rng, case));
        let target = match case / KINDS {
            0 => Collider::circle(30.0),
            1 => Collider::rectangle(40.0, 25.0),
            _ => tiles(rng, uvec2(3, 3), Vec2::splat(16.0)),
        };
        let home = pose(rng, [10.0, 3e4][case % 2]);
        // Each bisection ends with its two members on either side of the border.
        let mut poses = Vec::new();
        for _ in 0..20 {
            let inside = home.with_rotation(pose(rng, 0.0).rotation);
            let way = any_spot(rng, 1.0).normalize_or(Vec2::X).extend(0.0);
            let mut ends = [
                inside,
                inside.with_translation(inside.translation + way * 150.0),
            ];
            for _ in 0..26 {
                let middle =
                    inside.with_translation(ends[0].translation.midpoint(ends[1].translation));
                ends[usize::from(!shape.overlaps(middle, &target, home))] = middle;
                poses.push(middle);
            }
        }
        twins.game.add((target, home));
        twins.add(shape, &poses, BULLET);
        assert!(twins.compare() < poses.len());
    }
}

#[test]
fn members_in_a_pile_of_colliders_hit_them_all() {
    let (rng, mut twins) = (&mut Rng::with_seed(6), Twins::new());
    spawn_colliders(&mut twins.game, rng, 300, 8.0);
    spawn_colliders(&mut twins.game, rng, 100, 200.0);
    twins.add(shape(rng, 3), &poses(rng, 1000, 60.0), HitLayers::new(2, 5));
    assert!(twins.compare() > 5000);
}

#[test]
fn members_follow_the_changes_of_scenery() {
    let (rng, mut twins) = (&mut Rng::with_seed(7), Twins::new());
    let prop = |game: &mut Game, rng: &mut Rng| {
        game.add((any_shape(rng), pose(rng, 300.0), StaticCollider))
    };
    let mut props: Vec<_> = (0..400).map(|_| prop(&mut twins.game, rng)).collect();
    twins.add(shape(rng, 1), &poses(rng, 900, 300.0), BULLET);
    for _ in 0..8 {
        assert!(twins.compare() > 100);
        twins
            .game
            .despawn(props.swap_remove(rng.usize(..props.len())));
        props.push(prop(&mut twins.game, rng));
        stir(&mut twins.game, rng, &props[..4]);
    }
}

#[test]
fn no_setting_changes_the_hits_or_their_order() {
    let (rng, mut game) = (&mut Rng::with_seed(8), Game::new());
    spawn_colliders(&mut game, rng, 200, 1500.0);
    // Enough for threads, and for a swarm to be cut between them.
    for (kind, count) in [(3, 280_000), (7, 5), (1, 20_000), (10, 300)] {
        let poses = poses(rng, count, 3000.0);
        game.add((swarm_at(shape(rng, kind), &poses), BULLET));
    }
    let (expected, pairs) = (game.swarm_pass(), game.stats().candidate_pairs);
    assert!(expected.len() > 300, "{}", expected.len());
    let sets = InstructionSet::available().collect::<Vec<_>>();
    for (number, mut settings) in each_search().enumerate() {
        settings.instruction_set = sets[number / 2 % sets.len()];
        settings.parallel = number % 2 == 1;
        game.insert_resource(settings);
        assert!(game.swarm_pass() == expected);
        assert_eq!(game.stats().candidate_pairs, pairs);
    }
}

#[test]
fn a_bomb_finds_the_members_that_it_overlaps() {
    let (rng, mut found) = (&mut Rng::with_seed(9), 0);
    for case in 0..KINDS * KINDS {
        let (member, bomb) = (shape(rng, case), shape(rng, case / KINDS));
        let bomb_pose = pose(rng, 9.0).with_scale((any_spot(rng, 1.0) + 2.0).extend(1.0));
        let poses = poses(rng, 150, 40.0);
        let expected = (0..150).filter(|&it| member.overlaps(poses[it], &bomb, bomb_pose));
        let swarm = swarm_at(member.clone(), &poses);
        let indices: Vec<_> = swarm.overlapping(&bomb, bomb_pose).collect();
        assert_eq!(indices, Vec::from_iter(expected), "{member:?} and {bomb:?}");
        found += indices.len();
    }
    assert!(found > 1000, "{found}");
}
