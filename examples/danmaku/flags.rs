//! The command line.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use bevy_hitbox::prelude::*;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{CommandFactory, Parser, error::ErrorKind, value_parser};

use crate::numbers;
use crate::scenes::{MAX_ACTORS, MAX_FIREFLIES, MAX_SWARM, Scene, SceneSettings};
use crate::scenes::{battle::Search, danmaku::Storage};

/// The deepest fixed level on offer. Its cells are a thousandth of the field wide.
pub const MAX_LEVEL: u8 = 10;

/// Four small games on bevy_hitbox, with a panel that tunes and times it.
#[derive(Parser, Clone, Debug)]
#[command(name = "danmaku", version, allow_negative_numbers = true)]
pub struct Flags {
    /// The scene that opens first
    #[arg(long, value_enum, default_value_t)]
    pub scene: Scene,

    /// Live bullets, actors, units or slimes, 0 to 200000, or 2000000 in a swarm [default: 900, 6000, 2000 or 80, by scene]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub actors: Option<usize>,

    /// Danmaku's fireflies, which all detect each other, 0 to 100000 [default: 6000]
    #[arg(long, value_name = "N", value_parser = parse_fireflies)]
    pub fireflies: Option<usize>,

    /// How Danmaku keeps its bullets
    #[arg(long, value_name = "KIND", value_enum, default_value_t)]
    pub bullets: Storage,

    /// The quadtree's level: auto, or 0 to 10
    #[arg(long, value_name = "auto|N", default_value = "auto", value_parser = parse_level)]
    pub level: QuadtreeLevel,

    /// What finds the pairs
    #[arg(long, value_name = "KIND", default_value = "quadtree", value_parser = broad_phases())]
    pub broad_phase: BroadPhase,

    /// How a unit in the battle finds its nearest enemy
    #[arg(long, value_name = "KIND", value_enum, default_value_t)]
    pub search: Search,

    /// The seed of the random numbers
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,

    /// Exit after this many frames [default: 600 headless, 120 with --screenshot]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub frames: Option<u32>,

    /// Save the last frame as a PNG file
    #[arg(long, value_name = "FILE", value_parser = parse_png_path, conflicts_with = "headless")]
    pub screenshot: Option<PathBuf>,

    /// Open no window, and print a table of timings and counts
    #[arg(long)]
    pub headless: bool,

    /// Log what the keys and the panel do
    #[arg(long)]
    pub verbose: bool,
}

impl Flags {
    /// Parses a command line, and checks the count against the limit that the other flags set.
    pub fn read(words: impl Iterator<Item: Into<OsString> + Clone>) -> Result<Self, clap::Error> {
        let flags = Self::try_parse_from(words)?;
        let settings = flags.scene_settings();
        if settings.actors > settings.max_actors(flags.scene) {
            let (count, hint) = (settings.actors, expected_counts());
            let message = format!("invalid value '{count}' for '--actors <N>': {hint}");
            return Err(Self::command().error(ErrorKind::ValueValidation, message));
        }
        Ok(flags)
    }

    /// The command line that a link's parameters stand for: `?scene=battle&headless` is
    /// `--scene=battle --headless`. Sites add parameters of their own to links, which are left out.
    #[cfg(any(target_family = "wasm", test))]
    pub fn words_of_link<S: AsRef<str>>(parameters: impl Iterator<Item = (S, S)>) -> Vec<String> {
        let mut command = Self::command();
        // This adds `help` and `version`.
        command.build();
        let is_flag = |name: &str| {
            command
                .get_arguments()
                .any(|it| it.get_long() == Some(name))
        };
        let ours = parameters.filter(|(name, _)| is_flag(name.as_ref()));
        let flags = ours.map(|(name, value)| match (name.as_ref(), value.as_ref()) {
            (name, "") => format!("--{name}"),
            (name, value) => format!("--{name}={value}"),
        });
        [command.get_name().into()]
            .into_iter()
            .chain(flags)
            .collect()
    }

    pub fn scene_settings(&self) -> SceneSettings {
        let defaults = SceneSettings::of(self.scene);
        SceneSettings {
            actors: self.actors.unwrap_or(defaults.actors),
            fireflies: (self.fireflies.filter(|_| self.scene == Scene::Danmaku))
                .unwrap_or(defaults.fireflies),
            storage: self.bullets,
            search: self.search,
            ..defaults
        }
    }

    pub fn collision_settings(&self) -> CollisionSettings {
        let mut settings = CollisionSettings::default();
        settings.broad_phase = self.broad_phase;
        settings.level = self.level;
        settings
    }
}

fn parse_count(text: &str) -> Result<usize, String> {
    numbers::parse_count(text).ok_or_else(expected_counts)
}

fn parse_fireflies(text: &str) -> Result<usize, String> {
    let count = numbers::parse_count(text).filter(|&count| count <= MAX_FIREFLIES);
    count.ok_or_else(|| format!("expected 0..={MAX_FIREFLIES}"))
}

fn expected_counts() -> String {
    format!("expected 0..={MAX_ACTORS}, or 0..={MAX_SWARM} in Danmaku with '--bullets swarm'")
}

fn parse_level(text: &str) -> Result<QuadtreeLevel, String> {
    match text.parse() {
        Ok(level @ 0..=MAX_LEVEL) => Ok(QuadtreeLevel::Fixed(level)),
        _ if text == "auto" => Ok(QuadtreeLevel::Auto),
        _ => Err(format!("expected 'auto' or a number from 0 to {MAX_LEVEL}")),
    }
}

fn broad_phases() -> impl TypedValueParser<Value = BroadPhase> {
    PossibleValuesParser::new(["quadtree", "grid", "brute-force"]).map(|name| match &*name {
        "grid" => BroadPhase::Grid,
        "brute-force" => BroadPhase::BruteForce,
        _ => BroadPhase::Quadtree,
    })
}

/// Refuses now what would otherwise fail after the last frame.
fn parse_png_path(text: &str) -> Result<PathBuf, String> {
    let path = Path::new(text);
    if !path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
    {
        return Err("the file's name must end in .png".into());
    }
    match path.parent() {
        Some(folder) if folder != Path::new("") && !folder.is_dir() => {
            Err(format!("there is no folder {}", folder.display()))
        }
        _ => Ok(path.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::parse;

    #[test]
    fn no_flags_open_danmaku_with_the_plugins_defaults() {
        let flags = parse("").unwrap();
        assert_eq!(flags.scene, Scene::Danmaku);
        assert_eq!(flags.level, CollisionSettings::default().level);
        assert_eq!(flags.broad_phase, CollisionSettings::default().broad_phase);
        assert!(!flags.headless);
    }

    #[test]
    fn flags_reach_the_settings() {
        let flags = parse("--actors 200000 --search approx-scan --level 10 --broad-phase grid");
        let flags = flags.unwrap();
        assert_eq!(flags.scene_settings().actors, 200_000);
        assert_eq!(flags.scene_settings().search, Search::ApproxScan);
        assert_eq!(flags.collision_settings().level, QuadtreeLevel::Fixed(10));
        assert_eq!(flags.collision_settings().broad_phase, BroadPhase::Grid);
    }

    #[test]
    fn fireflies_have_a_count_of_their_own_and_only_in_danmaku() {
        let counts = |line| {
            let settings = parse(line).unwrap().scene_settings();
            (settings.actors, settings.fireflies)
        };
        assert_eq!(counts("--fireflies 3,000"), (900, 3000));
        assert_eq!(counts("--actors 3,000"), (3000, 6000));
        assert_eq!(counts("--scene battle --fireflies 50"), (2000, 0));
    }

    #[test]
    fn a_link_keeps_our_parameters_and_drops_the_others() {
        let read = |link: &[(&str, &str)]| {
            Flags::read(Flags::words_of_link(link.iter().copied()).into_iter())
        };
        let foreign = [("utm_source", "x"), ("fbclid", ""), ("", "x"), ("s", "20")];
        let ours = [("broad-phase", "grid"), ("verbose", "")];
        let flags = read(&[&foreign[..], &ours].concat()).unwrap();
        assert!(flags.verbose && flags.broad_phase == BroadPhase::Grid);

        let error = read(&[foreign[0], ("level", "deep")]).unwrap_err();
        assert!(error.to_string().contains("'deep' for '--level"), "{error}");
        assert_eq!(
            read(&[("help", "")]).unwrap_err().kind(),
            ErrorKind::DisplayHelp
        );
    }

    #[test]
    fn a_bad_flag_is_told_what_would_do() {
        for (line, hint) in [
            ("--scene space", "danmaku, actors, battle, cavern"),
            ("--actors 200001", "0..=200000"),
            ("--actors -1", "0..=200000"),
            ("--actors 2000000", "with '--bullets swarm'"),
            ("--actors 2000001 --bullets swarm", "0..=2000000"),
            (
                "--actors 200001 --bullets swarm --scene battle",
                "in Danmaku",
            ),
            ("--fireflies 100001", "0..=100000"),
            ("--fireflies 2.5", "0..=100000"),
            ("--bullets many", "entities, swarm"),
            ("--level 11", "'auto' or a number from 0 to 10"),
            ("--level deep", "'auto' or a number from 0 to 10"),
            ("--broad-phase bvh", "quadtree, grid, brute-force"),
            ("--search guess", "quadtree, exact-scan, approx-scan"),
            ("--frames 0", "not in 1.."),
            ("--screenshot shot.jpg", "must end in .png"),
            ("--screenshot no/such/shot.png", "no folder no/such"),
            ("--screenshot shot.png --headless", "cannot be used with"),
        ] {
            let error = parse(line).unwrap_err();
            assert!(error.to_string().contains(hint), "{line}: {error}");
            assert_ne!(error.exit_code(), 0, "{line}");
        }
    }
}
