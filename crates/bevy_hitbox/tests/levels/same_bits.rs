//! The mover gives the same bits on any settings and on any thread.

use bevy::ecs::system::RunSystemOnce;

use crate::levels::models::rooms::{Pilot, Room, Setting, any_body};
use crate::levels::*;

/// Every result of a walk, whose start may be inside something.
pub fn walk(space: &SpatialQuery, room: &Room, seed: u64) -> impl FnMut() -> SlideResult {
    let (mut rng, unit) = (Rng::with_seed(seed), room.setting.unit);
    let (shape, _) = any_body(&mut rng, unit);
    let (mut pilot, mut walker) = (
        Pilot::new(unit),
        Walker::top_down(&shape, room.any_spot(&mut rng)),
    );
    walker.settings = pilot.any_settings(&mut rng);
    move || pilot.steer(&mut rng, space, &mut walker).1
}

/// `Debug` prints enough digits to tell any two numbers apart.
fn diary(space: &SpatialQuery, room: &Room, seed: u64) -> String {
    let results = core::iter::repeat_with(walk(space, room, seed));
    format!("{:?}", results.take(40).collect::<Vec<_>>())
}

#[test]
fn settings_and_being_static_change_nothing() {
    let instruction_sets = InstructionSet::available().map(|instruction_set| {
        let mut settings = CollisionSettings::default();
        settings.instruction_set = instruction_set;
        settings
    });
    let all_settings: Vec<_> = crate::support::each_search()
        .chain(instruction_sets)
        .collect();
    for seed in 0..8 {
        let rng = &mut Rng::with_seed(seed);
        let room = Room::random(rng, Setting::ALL[seed as usize % 4]);
        let diaries = |space: &SpatialQuery| {
            [0, 1, 2, 3, 4, 5].map(|body| diary(space, &room, seed * 6 + body))
        };
        let expected = room.game().ask(diaries);
        assert!(expected.concat().contains("CastHit"));
        for settings in &all_settings {
            let mut game = Game::new();
            *game.settings() = settings.clone();
            for (recipe, pose) in &room.scenery {
                game.spawn((recipe.collider(), *pose))
                    .insert_if(StaticCollider, rng.bool());
            }
            game.pass();
            assert!(game.ask(diaries) == expected, "room {seed}, {settings:?}");
        }
    }
}

#[test]
fn it_works_from_par_iter() {
    #[derive(Component)]
    struct Diary(u64, String);

    let room = || Room::random(&mut Rng::with_seed(1), Setting::PIXELS);
    let mut game = room().game();
    let bodies: Vec<_> = (0..64)
        .map(|seed| game.add((Diary(seed, default()), at(0.0, 0.0))))
        .collect();
    let write = move |space: SpatialQuery, mut bodies: Query<(&mut Diary, &mut Transform)>| {
        let room = room();
        bodies
            .par_iter_mut()
            .for_each(|(mut body, _)| body.1 = diary(&space, &room, body.0));
    };
    game.run_system_once(write).unwrap();
    for (seed, body) in (0..).zip(bodies) {
        let expected = game.ask(|space| diary(space, &room(), seed));
        assert!(
            game.get::<Diary>(body).unwrap().1 == expected,
            "body {seed}"
        );
    }
}
