//! What the latest frames measured, and where a setting changed among them.

use std::{collections::VecDeque, time::Duration};

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_hitbox::prelude::*;

use super::{grouped, view::View};
use crate::compare::{Comparison, Method};
use crate::scenes::{Scene, SceneSettings};
use crate::timings::{GameTimes, Row, Sample, median, milliseconds};
use crate::{guard::Guard, simulation::Playback};

pub const FRAMES: usize = 240;

/// Changes of one setting that are at most this many frames apart are one drag of its slider.
const DRAG_FRAMES: usize = 20;

/// The latest frames, oldest first.
#[derive(Resource, Default)]
pub struct History {
    frames: VecDeque<Frame>,
    /// Each setting in words, as of the last frame.
    settings: Vec<String>,
}

struct Frame {
    sample: Sample,
    mark: Option<Mark>,
}

struct Mark {
    /// Its place in [`History::settings`].
    setting: usize,
    name: String,
}

impl History {
    pub fn samples(&self) -> impl DoubleEndedIterator<Item = &Sample> {
        self.frames.iter().map(|frame| &frame.sample)
    }

    /// The oldest frame's place in a plot that is [`FRAMES`] wide and ends with the newest.
    pub fn start(&self) -> usize {
        FRAMES - self.frames.len()
    }

    /// The place of each change, and the setting's new value.
    pub fn marks(&self) -> impl DoubleEndedIterator<Item = (usize, &str)> {
        let frames = (self.start()..FRAMES).zip(&self.frames);
        frames.filter_map(|(x, frame)| Some((x, &*frame.mark.as_ref()?.name)))
    }

    /// A row's highest time in ms, but for hitches. One should not flatten a plot for seconds.
    pub fn peak(&self, row: &Row<Duration>) -> f64 {
        let times: Vec<_> = self.samples().map(row.read).collect();
        let spells = times.windows(times.len().clamp(1, 7));
        let usual = spells.map(|spell| median(spell.iter().copied()));
        milliseconds(usual.max().unwrap_or_default())
    }

    fn push(&mut self, sample: Sample, settings: Vec<String>) {
        if self.frames.len() == FRAMES {
            self.frames.pop_front();
        }
        let changed = (self.settings.iter().zip(&settings)).position(|(old, new)| old != new);
        if let Some(setting) = changed {
            for frame in self.frames.iter_mut().rev().take(DRAG_FRAMES) {
                frame.mark.take_if(|mark| mark.setting == setting);
            }
        }
        let mark = changed.map(|setting| Mark {
            setting,
            name: settings[setting].clone(),
        });
        self.frames.push_back(Frame { sample, mark });
        self.settings = settings;
    }
}

/// The least round step, in ms, of which two reach `peak`.
pub fn axis_step(peak: f64) -> f64 {
    let half = (peak / 2.0).max(0.001);
    let decade = 10.0_f64.powf(half.log10().floor());
    let mut steps = [1.0, 2.0, 3.0, 5.0].into_iter().map(|step| step * decade);
    steps.find(|&step| step >= half).unwrap_or(10.0 * decade)
}

pub fn plugin(app: &mut App) {
    app.init_resource::<History>().add_systems(Update, record);
}

/// All that the panel can change about the work of a frame.
#[derive(SystemParam)]
struct Settings<'w> {
    scene: Res<'w, State<Scene>>,
    crowd: Res<'w, SceneSettings>,
    collision: Res<'w, CollisionSettings>,
    comparison: Option<Res<'w, Comparison>>,
    playback: Res<'w, Playback>,
    view: Res<'w, View>,
    gizmos: Res<'w, CollisionDebug>,
}

impl Settings<'_> {
    /// Where several change at once, the first names the mark.
    fn in_words(&self) -> Vec<String> {
        let (scene, crowd) = (**self.scene, *self.crowd);
        let switch = |name, is_on| format!("{name} {}", if is_on { "on" } else { "off" });
        let length = |name, value: Option<f32>| match value {
            Some(value) => format!("{name} {value:.0}"),
            None => format!("{name} auto"),
        };
        let is_comparing = (self.comparison.as_ref()).is_some_and(|it| it.is_running());
        vec![
            format!("{scene:?}"),
            crowd.storage.to_string(),
            format!("count {}", grouped(crowd.actors)),
            format!("fireflies {}", grouped(crowd.fireflies)),
            format!("size {:.0}", crowd.actor_size),
            format!("circles {:.2}", crowd.circle_share),
            length("field", crowd.field_width),
            switch("shapes", crowd.every_shape),
            crowd.search.to_string(),
            match Method::of(&self.collision) {
                Method::Quadtree(_) => "quadtree".into(),
                method => method.to_string(),
            },
            match self.collision.level {
                QuadtreeLevel::Fixed(level) => format!("level {level}"),
                _ => "level auto".into(),
            },
            length("cell", self.collision.grid_cell_size),
            switch("compare", is_comparing),
            switch("pause", self.playback.paused),
            switch("actors", self.view.actors),
            switch("zoom", self.view.follow_player),
            switch("colliders", self.gizmos.colliders),
            switch("hits", self.gizmos.hits),
            switch("cells", self.gizmos.cells),
        ]
    }
}

fn record(
    stats: Res<CollisionStats>,
    game: Res<GameTimes>,
    time: Res<Time<Real>>,
    settings: Settings,
    guard: Res<Guard>,
    mut history: ResMut<History>,
) {
    // A stopped scene measures nothing, and the last figures are those of other settings.
    if guard.refusal.is_some() {
        return history.frames.clear();
    }
    let sample = Sample {
        stats: stats.clone(),
        game: *game,
        frame: time.delta(),
    };
    history.push(sample, settings.in_words());
}

#[cfg(test)]
mod tests {
    use bevy::ecs::system::RunSystemOnce;

    use super::*;
    use crate::testing::Game;
    use crate::timings::{FRAME, PASS};

    /// Adds frames of 16 ms, with a pass of so many microseconds.
    fn run(history: &mut History, frames: usize, pass: u64, settings: [&str; 2]) {
        let mut stats = CollisionStats::default();
        stats.pair_time = Duration::from_micros(pass);
        for _ in 0..frames {
            let sample = Sample {
                stats: stats.clone(),
                game: GameTimes::default(),
                frame: Duration::from_millis(16),
            };
            history.push(sample, settings.map(String::from).into());
        }
    }

    #[test]
    fn the_pass_has_its_own_scale_which_follows_a_change_but_not_a_hitch() {
        let (mut history, settings) = (History::default(), ["", ""]);
        assert_eq!(history.peak(&PASS), 0.0);
        run(&mut history, 50, 250, settings);
        run(&mut history, 2, 9000, settings);
        run(&mut history, 50, 250, settings);
        assert_eq!((history.peak(&PASS), history.peak(&FRAME)), (0.25, 16.0));

        run(&mut history, 10, 2000, settings);
        run(&mut history, 100, 250, settings);
        assert_eq!(history.peak(&PASS), 2.0, "before and after both fit");
        run(&mut history, FRAMES, 250, settings);
        assert_eq!(history.peak(&PASS), 0.25);
    }

    #[test]
    fn a_peak_fills_at_least_half_of_two_steps() {
        for peak in (0..200).map(|power| 0.002 * 1.07_f64.powi(power)) {
            let top = 2.0 * axis_step(peak);
            assert!(peak <= top && top <= 2.0 * peak, "{peak} under {top}");
        }
        assert!(axis_step(0.0) > 0.0);
    }

    #[test]
    fn a_drag_leaves_one_mark_which_scrolls_out() {
        let mut history = History::default();
        run(&mut history, 5, 0, ["level 1", "size 10"]);
        assert_eq!(history.marks().count(), 0);
        run(&mut history, 5, 0, ["level 1", "size 20"]);
        for level in ["level 2", "level 3", "level 4"] {
            run(&mut history, 3, 0, [level, "size 20"]);
        }
        run(&mut history, 30, 0, ["level 4", "size 20"]);
        run(&mut history, 1, 0, ["level 5", "size 20"]);
        let marks: Vec<_> = history.marks().collect();
        assert_eq!(
            marks,
            [(195, "size 20"), (206, "level 4"), (239, "level 5")]
        );
        run(&mut history, FRAMES, 0, ["level 5", "size 20"]);
        assert_eq!(history.marks().count(), 0);
    }

    fn recorded_game() -> Game {
        let mut game = Game::new("--scene actors --actors 10");
        game.world().init_resource::<History>();
        game.world().init_resource::<CollisionDebug>();
        game.world().insert_resource(View {
            actors: true,
            follow_player: false,
        });
        game
    }

    #[test]
    fn a_stopped_scene_has_no_figures() {
        let mut game = recorded_game();
        game.resource::<CollisionSettings>().broad_phase = BroadPhase::BruteForce;
        for (actors, samples) in [(10, 1), (20, 2), (200_000, 0), (200_000, 0), (30, 1)] {
            game.resource::<SceneSettings>().actors = actors;
            game.play(1);
            game.world().run_system_once(record).unwrap();
            assert_eq!(game.resource::<History>().samples().count(), samples);
        }
    }

    #[test]
    fn the_games_settings_name_their_marks() {
        let mut game = recorded_game();
        let changes: [fn(&mut Game); 5] = [
            |_| {},
            |game| game.resource::<CollisionSettings>().level = QuadtreeLevel::Fixed(7),
            |game| game.resource::<CollisionSettings>().broad_phase = BroadPhase::Grid,
            |game| game.resource::<SceneSettings>().actors = 1200,
            |game| game.resource::<View>().actors = false,
        ];
        for change in changes {
            change(&mut game);
            game.world().run_system_once(record).unwrap();
        }
        let history = game.resource::<History>();
        let names: Vec<_> = history.marks().map(|(_, name)| name).collect();
        assert_eq!(names, ["level 7", "grid", "count 1,200", "actors off"]);
    }
}
