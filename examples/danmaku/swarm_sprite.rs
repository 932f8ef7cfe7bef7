//! Draws each [`HitSwarm`] that has a [`SwarmSprite`] in one instanced draw call.
//!
//! The file stands alone: copy it into a game, and add [`plugin`] after `DefaultPlugins`.
//! The members' poses go in a vertex buffer, so it works on WebGL2, which has no storage buffers.
//! Colors come out as under a default `Camera2d`: blended in linear space, with no tone mapping.

use std::collections::BTreeMap;

use bevy::asset::uuid_handle;
use bevy::camera::visibility::RenderLayers;
use bevy::core_pipeline::core_2d::{CORE_2D_DEPTH_FORMAT, Transparent2d};
use bevy::ecs::system::lifetimeless::{Read, SRes};
use bevy::render::render_resource::binding_types::{sampler, texture_2d, uniform_buffer};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::view::{ExtractedView, ViewUniform, ViewUniformOffset, ViewUniforms};
use bevy::render::{Extract, Render, RenderApp, RenderSystems};
use bevy::render::{render_asset::RenderAssets, texture::GpuImage};
use bevy::render::{render_phase::*, render_resource::*};
use bevy::{math::FloatOrd, mesh::VertexBufferLayout, prelude::*};
use bevy_hitbox::prelude::*;

/// The picture of every member of a swarm. It turns with the member.
///
/// Of the entity's transform only z counts, which places the swarm among sprites.
#[derive(Component, Clone)]
#[require(Transform, Visibility)]
pub struct SwarmSprite {
    pub image: Handle<Image>,
    /// The part of the image to show, in pixels. With `None`, all of it.
    pub rect: Option<Rect>,
    /// In world units.
    pub size: Vec2,
    /// Multiplies the image.
    pub color: Color,
}

const SHADER: Handle<Shader> = uuid_handle!("c1f7a3d2-58be-4e96-8a0c-6d3b92e4f571");

const WGSL: &str = "
#import bevy_render::view::View

struct Look { color: vec4f, uv_min: vec2f, uv_max: vec2f, size: vec2f, z: f32 }

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<uniform> look: Look;
@group(0) @binding(2) var image: texture_2d<f32>;
@group(0) @binding(3) var image_sampler: sampler;

struct Corner { @builtin(position) position: vec4f, @location(0) uv: vec2f }

// A pose is x, y, and the cosine and sine of the rotation.
@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) pose: vec4f) -> Corner {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u));
    let offset = (corner - 0.5) * look.size;
    let position = pose.xy + offset.x * pose.zw + offset.y * vec2f(-pose.w, pose.z);
    let uv = mix(look.uv_min, look.uv_max, vec2f(corner.x, 1.0 - corner.y));
    return Corner(view.clip_from_world * vec4f(position, look.z, 1.0), uv);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
    return look.color * textureSample(image, image_sampler, corner.uv);
}
";

/// The shader's `Look`.
#[derive(ShaderType, Default)]
struct Look {
    color: Vec4,
    uv_min: Vec2,
    uv_max: Vec2,
    size: Vec2,
    z: f32,
}

pub fn plugin(app: &mut App) {
    let Some(render_app) = app.get_sub_app_mut(RenderApp) else {
        return;
    };
    render_app
        .init_resource::<Batches>()
        .init_resource::<SwarmPipeline>()
        .init_resource::<SpecializedRenderPipelines<SwarmPipeline>>()
        .add_render_command::<Transparent2d, DrawSwarm>()
        .add_systems(ExtractSchedule, extract)
        .add_systems(Render, queue.in_set(RenderSystems::Queue))
        .add_systems(Render, prepare.in_set(RenderSystems::PrepareBindGroups));
    app.add_systems(Startup, |mut shaders: ResMut<Assets<Shader>>| -> Result {
        Ok(shaders.insert(&SHADER, Shader::from_wgsl(WGSL, file!()))?)
    });
}

/// The swarms to draw. They are sorted, so that those of equal z do not trade places.
#[derive(Resource, Default)]
struct Batches(BTreeMap<Entity, Batch>);

/// The render world's copy of a swarm.
struct Batch {
    sprite: SwarmSprite,
    z: f32,
    layers: RenderLayers,
    poses: RawBufferVec<[f32; 4]>,
    look: UniformBuffer<Look>,
    /// `None` while the image is loading.
    bind_group: Option<BindGroup>,
}

type Drawn<'a> = (
    Entity,
    &'a HitSwarm,
    &'a SwarmSprite,
    &'a GlobalTransform,
    &'a InheritedVisibility,
    Option<&'a RenderLayers>,
);

fn extract(swarms: Extract<Query<Drawn>>, mut batches: ResMut<Batches>) {
    let mut previous = std::mem::take(&mut batches.0);
    for (entity, swarm, sprite, transform, visibility, layers) in &swarms {
        if !visibility.get() || swarm.is_empty() {
            continue;
        }
        let (mut poses, look) = match previous.remove(&entity) {
            Some(batch) => (batch.poses, batch.look),
            None => (RawBufferVec::new(BufferUsages::VERTEX), default()),
        };
        let members = swarm.positions().iter().zip(swarm.rotations());
        poses.clear();
        poses.extend(members.map(|(at, turn)| [at.x, at.y, turn.cos, turn.sin]));
        let batch = Batch {
            sprite: sprite.clone(),
            z: transform.translation().z,
            layers: layers.cloned().unwrap_or_default(),
            poses,
            look,
            bind_group: None,
        };
        batches.0.insert(entity, batch);
    }
}

fn queue(
    batches: Res<Batches>,
    views: Query<(&ExtractedView, &Msaa, Option<&RenderLayers>)>,
    draw_functions: Res<DrawFunctions<Transparent2d>>,
    (pipeline, cache): (Res<SwarmPipeline>, Res<PipelineCache>),
    mut pipelines: ResMut<SpecializedRenderPipelines<SwarmPipeline>>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent2d>>,
) {
    let draw_function = draw_functions.read().id::<DrawSwarm>();
    for (view, msaa, layers) in &views {
        let Some(phase) = phases.get_mut(&view.retained_view_entity) else {
            continue;
        };
        let (key, layers) = ((view.target_format, *msaa), layers.unwrap_or_default());
        for (&entity, batch) in (batches.0.iter()).filter(|(_, it)| it.layers.intersects(layers)) {
            phase.add_transient(Transparent2d {
                sort_key: FloatOrd(batch.z),
                entity: (Entity::PLACEHOLDER, entity.into()),
                pipeline: pipelines.specialize(&cache, &pipeline, key),
                draw_function,
                // This counts items of the phase, not instances.
                batch_range: 0..1,
                extracted_index: usize::MAX,
                extra_index: PhaseItemExtraIndex::None,
                indexed: false,
            });
        }
    }
}

fn prepare(
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
    (pipeline, cache): (Res<SwarmPipeline>, Res<PipelineCache>),
    views: Res<ViewUniforms>,
    images: Res<RenderAssets<GpuImage>>,
    mut batches: ResMut<Batches>,
) {
    let layout = cache.get_bind_group_layout(&pipeline.layout);
    for batch in batches.0.values_mut() {
        let sprite = &batch.sprite;
        let Some((image, view)) = images.get(&sprite.image).zip(views.uniforms.binding()) else {
            continue;
        };
        let whole = Rect::from_corners(Vec2::ZERO, image.size_2d().as_vec2());
        let shown = sprite.rect.unwrap_or(whole);
        batch.look.set(Look {
            color: sprite.color.to_linear().to_vec4(),
            uv_min: shown.min / whole.max,
            uv_max: shown.max / whole.max,
            size: sprite.size,
            z: batch.z,
        });
        batch.look.write_buffer(&device, &queue);
        // Or else a growing swarm would need a new buffer in every frame.
        let room = batch.poses.len().next_power_of_two();
        batch.poses.reserve(room, &device);
        batch.poses.write_buffer(&device, &queue);
        let entries =
            BindGroupEntries::sequential((view, &batch.look, &image.texture_view, &image.sampler));
        batch.bind_group = Some(device.create_bind_group("swarm", &layout, &entries));
    }
}

#[derive(Resource)]
struct SwarmPipeline {
    layout: BindGroupLayoutDescriptor,
}

impl Default for SwarmPipeline {
    fn default() -> Self {
        let entries = BindGroupLayoutEntries::sequential(
            ShaderStages::VERTEX_FRAGMENT,
            (
                uniform_buffer::<ViewUniform>(true),
                uniform_buffer::<Look>(false),
                texture_2d(TextureSampleType::Float { filterable: true }),
                sampler(SamplerBindingType::Filtering),
            ),
        );
        let layout = BindGroupLayoutDescriptor::new("swarm", &entries);
        Self { layout }
    }
}

impl SpecializedRenderPipeline for SwarmPipeline {
    type Key = (TextureFormat, Msaa);

    fn specialize(&self, (format, msaa): Self::Key) -> RenderPipelineDescriptor {
        let pose = [VertexFormat::Float32x4];
        let poses = VertexBufferLayout::from_vertex_formats(VertexStepMode::Instance, pose);
        RenderPipelineDescriptor {
            label: Some("swarm".into()),
            layout: vec![self.layout.clone()],
            vertex: VertexState {
                shader: SHADER,
                buffers: vec![poses],
                ..default()
            },
            primitive: PrimitiveState {
                topology: PrimitiveTopology::TriangleStrip,
                ..default()
            },
            // As with sprites, opaque meshes can hide a swarm, and it hides nothing by depth.
            depth_stencil: Some(DepthStencilState {
                format: CORE_2D_DEPTH_FORMAT,
                depth_write_enabled: Some(false),
                depth_compare: Some(CompareFunction::GreaterEqual),
                stencil: default(),
                bias: default(),
            }),
            multisample: MultisampleState {
                count: msaa.samples(),
                ..default()
            },
            fragment: Some(FragmentState {
                shader: SHADER,
                targets: vec![Some(ColorTargetState {
                    format,
                    blend: Some(BlendState::ALPHA_BLENDING),
                    write_mask: ColorWrites::ALL,
                })],
                ..default()
            }),
            ..default()
        }
    }
}

type DrawSwarm = (SetItemPipeline, DrawBatch);

struct DrawBatch;

impl RenderCommand<Transparent2d> for DrawBatch {
    type Param = SRes<Batches>;
    type ViewQuery = Read<ViewUniformOffset>;
    type ItemQuery = ();

    fn render<'w>(
        item: &Transparent2d,
        view: &'w ViewUniformOffset,
        _: Option<()>,
        batches: Res<'w, Batches>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        if let Some(batch) = batches.into_inner().0.get(&item.main_entity().id())
            && let Some((bind_group, poses)) = batch.bind_group.as_ref().zip(batch.poses.buffer())
        {
            pass.set_bind_group(0, bind_group, &[view.offset]);
            pass.set_vertex_buffer(0, poses.slice(..));
            pass.draw(0..4, 0..batch.poses.len() as u32);
            return RenderCommandResult::Success;
        }
        RenderCommandResult::Skip
    }
}
