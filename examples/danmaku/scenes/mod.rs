//! The four games, and what they have in common.

pub mod actors;
pub mod battle;
pub mod cavern;
pub mod danmaku;
mod effects;
mod sword;

use bevy::{ecs::system::ScheduleSystem, prelude::*};
use fastrand::Rng;
use hitbox_scenes::{bounce_field, grouped};

use crate::simulation::TickSystems;
use battle::Search;
use danmaku::Storage;

pub const MAX_ACTORS: usize = 200_000;
pub const MAX_SWARM: usize = 2_000_000;
pub const MAX_FIREFLIES: usize = 100_000;

/// More bullets than this shrink, or they would hide their own pattern.
const FULL_SIZE_BULLETS: f32 = 2000.0;

/// The part of the world that fits the window at full size.
pub const STAGE: Vec2 = Vec2::new(960.0, 720.0);

/// Setting the state to its current value restarts the scene.
#[derive(States, clap::ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Scene {
    #[default]
    Danmaku,
    Actors,
    Battle,
    Cavern,
}

impl Scene {
    /// What its [`Crowd`] is made of.
    pub fn crowd_name(self) -> &'static str {
        match self {
            Self::Danmaku => "bullets",
            Self::Actors => "actors",
            Self::Battle => "units",
            Self::Cavern => "slimes",
        }
    }

    /// The bit and the name of each of its collision layers.
    pub fn layer_names(self) -> &'static [(u32, &'static str)] {
        match self {
            Self::Danmaku => danmaku::LAYER_NAMES,
            Self::Actors => actors::LAYER_NAMES,
            Self::Battle => battle::LAYER_NAMES,
            Self::Cavern => cavern::LAYER_NAMES,
        }
    }
}

/// What the panel and the flags choose about a scene.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct SceneSettings {
    /// The size of the [`Crowd`].
    pub actors: usize,
    /// Only Danmaku has any.
    pub fireflies: usize,
    pub actor_size: f32,
    /// From 0 to 1. The rest are rectangles.
    pub circle_share: f32,
    /// With `None`, the field grows with the crowd.
    pub field_width: Option<f32>,
    /// Whether Actors mixes in every kind of collider.
    pub every_shape: bool,
    pub search: Search,
    pub storage: Storage,
}

impl SceneSettings {
    /// The settings that a scene opens with.
    pub fn of(scene: Scene) -> Self {
        Self {
            actors: match scene {
                Scene::Danmaku => 900,
                Scene::Actors => 6000,
                Scene::Battle => 2000,
                Scene::Cavern => 80,
            },
            fireflies: if scene == Scene::Danmaku { 6000 } else { 0 },
            actor_size: if scene == Scene::Cavern { 16.0 } else { 10.0 },
            circle_share: 0.5,
            field_width: None,
            every_shape: false,
            search: Search::Quadtree,
            storage: Storage::Entities,
        }
    }

    /// The scene's name and its counts.
    pub fn in_words(&self, scene: Scene) -> String {
        let crowd = format!("{scene:?}, {} {}", grouped(self.actors), scene.crowd_name());
        match self.fireflies {
            0 => crowd,
            count => format!("{crowd} and {} fireflies", grouped(count)),
        }
    }

    pub fn max_actors(&self, scene: Scene) -> usize {
        match (scene, self.storage) {
            (Scene::Danmaku, Storage::Swarm) => MAX_SWARM,
            _ => MAX_ACTORS,
        }
    }

    /// The share of [`actor_size`](Self::actor_size) that is left after shrinking.
    pub fn scale(&self, scene: Scene) -> f32 {
        match scene {
            Scene::Danmaku => (FULL_SIZE_BULLETS / self.actors as f32).cbrt().min(1.0),
            _ => 1.0,
        }
    }

    pub fn size(&self, scene: Scene) -> f32 {
        self.actor_size * self.scale(scene)
    }

    pub fn field(&self, scene: Scene) -> Rect {
        let roomy = match scene {
            Scene::Danmaku => STAGE,
            Scene::Actors => bounce_field(self.actors),
            Scene::Battle => bounce_field(self.actors) * 2.0,
            Scene::Cavern => STAGE * cavern::chambers_across(self.actors),
        };
        let width = self.field_width.unwrap_or(roomy.x.max(STAGE.x));
        let stages = match scene {
            // A chamber fills the stage, and only whole ones will do.
            Scene::Cavern => (width / STAGE.x).round().max(1.0),
            _ => width / STAGE.x,
        };
        Rect::from_center_size(Vec2::ZERO, STAGE * stages)
    }
}

/// Where the game is played. It is centered on the origin.
#[derive(Resource, Deref, PartialEq)]
pub struct Field(pub Rect);

/// A bullet, an actor, a unit or a slime: one of those that [`SceneSettings::actors`] counts.
/// Or a swarm of them.
#[derive(Component, Default)]
pub struct Crowd;

/// What the keys move.
#[derive(Component)]
pub struct Player;

/// The source of all chance, so that a seed decides the whole run.
#[derive(Resource, Deref, DerefMut)]
pub struct Random(Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Rng::with_seed(seed))
    }
}

/// The settings that the crowd was laid out for. A scene starts with none.
#[derive(Resource, Default)]
struct Layout(Option<SceneSettings>);

/// Asks the scene to lay out its crowd anew, in [`TickSystems::Populate`].
#[derive(Message)]
struct Repopulate;

pub fn plugin(app: &mut App) {
    app.insert_resource(Field(Rect::from_center_size(Vec2::ZERO, STAGE)))
        .init_resource::<Layout>()
        .add_message::<Repopulate>()
        .add_plugins((
            danmaku::plugin,
            actors::plugin,
            battle::plugin,
            cavern::plugin,
            effects::plugin,
        ))
        .add_systems(
            FixedUpdate,
            clear_outdated_crowd.in_set(TickSystems::Populate),
        );
}

/// Adds the systems of a scene: `populate` lays out its crowd, and `play` is one tick.
fn add_scene<P, T>(
    app: &mut App,
    scene: Scene,
    populate: impl IntoScheduleConfigs<ScheduleSystem, P>,
    play: impl IntoScheduleConfigs<ScheduleSystem, T>,
) {
    let populate = (populate.in_set(TickSystems::Populate))
        .after(clear_outdated_crowd)
        .run_if(on_message::<Repopulate>);
    let play = play.in_set(TickSystems::Play);
    app.add_systems(OnEnter(scene), |mut layout: ResMut<Layout>| layout.0 = None)
        .add_systems(FixedUpdate, (populate, play).run_if(in_state(scene)));
}

/// Clears the crowd when its settings change, and asks for a new one then or when a scene starts.
fn clear_outdated_crowd(
    mut commands: Commands,
    scene: Res<State<Scene>>,
    settings: Res<SceneSettings>,
    mut field: ResMut<Field>,
    crowd: Query<Entity, With<Crowd>>,
    mut layout: ResMut<Layout>,
) {
    // Searches are best compared on one and the same battle. Fireflies are scattered on their own.
    let wanted = Some(SceneSettings {
        search: Search::default(),
        fireflies: 0,
        ..*settings
    });
    if layout.0 != wanted {
        layout.0 = wanted;
        field.set_if_neq(Field(settings.field(**scene)));
        crowd
            .iter()
            .for_each(|entity| commands.entity(entity).despawn());
        commands.write_message(Repopulate);
    }
}

/// A transform at `position` on drawing layer `z`, with its top toward `heading`.
fn facing(position: Vec2, z: f32, heading: Vec2) -> Transform {
    Transform::from_translation(position.extend(z)).with_rotation(turned_to(heading))
}

/// The rotation that points a sprite's top toward `heading`.
fn turned_to(heading: Vec2) -> Quat {
    Quat::from_rotation_arc_2d(Vec2::Y, heading.normalize_or(Vec2::Y))
}

/// Moves a transform in x and y.
fn move_to(transform: &mut Transform, position: Vec2) {
    transform.translation = position.extend(transform.translation.z);
}
