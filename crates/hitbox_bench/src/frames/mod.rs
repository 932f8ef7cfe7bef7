//! Whole frames of a headless `App`.
//!
//! Each contender has an `App` of its own. They take turns of a few frames, in a new order each
//! round, and after each turn their pairs are compared.

mod agreement;
#[cfg(feature = "peers")]
mod avian;
mod game;
pub mod memory;
mod ours;
#[cfg(feature = "peers")]
mod rapier;
#[cfg(test)]
mod tests;

use std::time::Duration;

use bevy_hitbox::prelude::CollisionStats;
use hitbox_scenes::Scene;

use crate::{
    allocator::Meter,
    contender::Contender,
    options::{Case, Options},
    race::Pair,
    report::Run,
    timing::{Quota, Samples, time},
};
use game::{Bare, Detector, Game};
use ours::Hitbox;

/// Untimed. In them the plugins take in the colliders, and every first hit starts.
const WARM_UP_FRAMES: usize = 4;
/// The first frame of a turn finds the caches full of another's data, so small scenes, which
/// would fit in them, get longer turns.
const ACTORS_PER_TURN: usize = 500_000;
const LONGEST_TURN: usize = 20;
const MOST_TURNS: usize = 20;
const BUDGET: Duration = Duration::from_millis(1500);

/// A contender's game, and what has been measured of it.
struct Player {
    game: Game,
    samples: Samples,
    passes: Vec<CollisionStats>,
    run: Run,
}

impl Player {
    /// Builds the game and plays the untimed frames, which is also where its memory is measured.
    fn warm_up(run: Run, detector: impl Detector, scene: &Scene) -> Self {
        let mut meter = Meter::default();
        let mut game = meter.watch(|| Game::new(detector, scene));
        meter.watch(|| (0..WARM_UP_FRAMES).for_each(|_| game.update()));
        Self {
            game,
            samples: Samples::default(),
            passes: Vec::new(),
            run: Run {
                peak_bytes: meter.peak,
                ..run
            },
        }
    }

    fn take_turn(&mut self, frames: usize) {
        for _ in 0..frames {
            self.samples.add(time(|| self.game.update()), 1);
            self.run.event_hashes.push(self.game.tally().hash);
            self.passes
                .extend(self.game.app.world().get_resource().cloned());
        }
    }
}

/// The players of one case, the bare frame first.
struct Lineup<'a> {
    case: Case,
    scene: Scene,
    options: &'a Options,
    players: Vec<Player>,
}

impl<'a> Lineup<'a> {
    fn new(case: Case, options: &'a Options) -> Self {
        let scene = case.first_frame(options);
        let bare = Player::warm_up(Run::new(case, Contender::Bare, ""), Bare, &scene);
        let players = vec![bare];
        Self {
            case,
            scene,
            options,
            players,
        }
    }

    fn enter(&mut self, contender: Contender, setting: &str, detector: impl Detector) {
        if self.options.enters(contender, self.case) {
            let run = Run::new(self.case, contender, setting);
            self.players
                .push(Player::warm_up(run, detector, &self.scene));
        }
    }

    fn play(mut self) -> Result<Vec<Run>, String> {
        (0..WARM_UP_FRAMES).for_each(|_| self.scene.step());
        let longest = self.options.frames.unwrap_or(usize::MAX).min(LONGEST_TURN);
        let turn = (ACTORS_PER_TURN / self.case.count).clamp(1, longest);
        let quota = Quota {
            frames: self.options.frames,
            most_frames: MOST_TURNS * turn,
            budget: BUDGET,
        };
        let mut rng = fastrand::Rng::with_seed(self.options.seed);
        loop {
            let (bare, others) = self.players.split_at_mut(1);
            let mut round: Vec<&mut Player> = (others.iter_mut())
                .filter(|player| quota.wants_more(&player.samples))
                .collect();
            if round.is_empty() {
                return Ok(self.into_runs());
            }
            round.extend(bare);
            rng.shuffle(&mut round);
            round.iter_mut().for_each(|player| player.take_turn(turn));
            (0..turn).for_each(|_| self.scene.step());
            check_pairs(round, &self.scene)?;
        }
    }

    fn into_runs(self) -> Vec<Run> {
        let bare = &self.players[0];
        let (bare_ms, bare_bytes) = (bare.samples.summary().median_ms, bare.run.peak_bytes);
        let runs = self.players.into_iter().map(|player| Run {
            timing: player.samples.summary(),
            cost_ms: player.samples.summary().median_ms - bare_ms,
            peak_bytes: player.run.peak_bytes - bare_bytes,
            stages: ours::stages(&player.passes),
            ..player.run
        });
        runs.filter(|run| run.timing.frames > 0).collect()
    }
}

pub fn run(case: Case, options: &Options) -> Result<Vec<Run>, String> {
    let mut lineup = Lineup::new(case, options);
    lineup.enter(Contender::Hitbox, "", Hitbox::new(true));
    lineup.enter(Contender::HitboxSerial, "", Hitbox::new(false));
    #[cfg(feature = "peers")]
    {
        rapier::enter(&mut lineup);
        avian::enter(&mut lineup);
    }
    lineup.play()
}

fn check_pairs(mut round: Vec<&mut Player>, scene: &Scene) -> Result<(), String> {
    round.retain(|player| player.run.contender != Contender::Bare);
    // Ours is the reference, if it plays.
    round.sort_by_key(|player| player.run.contender.is_peer());
    let mut reference: Option<(String, Vec<Pair>)> = None;
    for player in round {
        let name = player.run.name();
        let pairs = player
            .game
            .pairs()
            .map_err(|cause| format!("{name} {cause}"))?;
        if player.run.pairs == 0 {
            player.run.pairs = pairs.len();
        }
        match &reference {
            Some((other, expected)) => {
                agreement::compare(scene.actors(), expected, &pairs, player.run.contender)
                    .map_err(|cause| format!("{name} disagrees with {other}: it {cause}"))?;
            }
            None => reference = Some((name, pairs)),
        }
    }
    Ok(())
}

/// A membership and a filter for the peers, where two colliders meet only if each asks for the
/// other. Every role gets a layer, and asks for just those that it can hit.
#[cfg(feature = "peers")]
fn mutual_layers(role: hitbox_scenes::Role) -> [u32; 2] {
    use hitbox_scenes::Role::*;
    let roles = [Plain, Tile, Player, Enemy, Shot, Bullet, Red, Blue].into_iter();
    let partners = roles.filter(|&other| role.can_hit(other));
    [
        1 << role as u32,
        partners.map(|other| 1 << other as u32).sum(),
    ]
}
