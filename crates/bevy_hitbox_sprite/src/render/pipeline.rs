//! The render pipeline, and the data that its shader takes.

use bevy::mesh::{MeshVertexBufferLayoutRef, VertexBufferLayout};
use bevy::render::render_resource::VertexFormat::{Float32, Float32x4};
use bevy::render::render_resource::binding_types::{sampler, texture_2d, uniform_buffer};
use bevy::render::render_resource::{
    BindGroupLayoutDescriptor, BindGroupLayoutEntries, PrimitiveTopology, RenderPipelineDescriptor,
    SamplerBindingType, ShaderStages, ShaderType, SpecializedMeshPipeline,
    SpecializedMeshPipelineError, TextureSampleType, VertexFormat, VertexStepMode,
};
use bevy::sprite_render::{Mesh2dPipeline, Mesh2dPipelineKey};
use bevy::{asset::load_embedded_asset, prelude::*};

/// Stands for the rectangle of the whole image, whose size is known only once it is on the GPU.
/// The shader has the same constant.
pub(super) const WHOLE_IMAGE: Vec4 = vec4(0.0, 0.0, -1.0, -1.0);

/// What all members of a swarm share. The shader has the same struct.
#[derive(ShaderType, Default)]
pub(super) struct Look {
    pub color: Vec4,
    /// The corners of the part of the image to show, in pixels.
    pub rect: Vec4,
    pub image_size: Vec2,
    pub custom_size: Vec2,
    pub anchor: Vec2,
    /// 1 for an axis that is flipped, or else 0.
    pub flip: Vec2,
    pub z: f32,
    pub has_custom_size: u32,
    // Whether the members have their own. With a pipeline for each case, a swarm would vanish when a
    // member first got a color, until that pipeline was compiled.
    pub has_scales: u32,
    pub has_colors: u32,
    pub has_rects: u32,
}

/// It adapts the pipeline of a transparent 2D mesh, which already follows every setting of a camera.
#[derive(Resource)]
pub(super) struct SwarmPipeline {
    mesh_pipeline: Mesh2dPipeline,
    shader: Handle<Shader>,
    pub look_layout: BindGroupLayoutDescriptor,
}

pub(super) fn init(
    mut commands: Commands,
    mesh_pipeline: Res<Mesh2dPipeline>,
    assets: Res<AssetServer>,
) {
    let entries = BindGroupLayoutEntries::sequential(
        ShaderStages::FRAGMENT,
        (
            uniform_buffer::<Look>(false).visibility(ShaderStages::VERTEX),
            texture_2d(TextureSampleType::Float { filterable: true }),
            sampler(SamplerBindingType::Filtering),
        ),
    );
    commands.insert_resource(SwarmPipeline {
        mesh_pipeline: mesh_pipeline.clone(),
        shader: load_embedded_asset!(&*assets, "swarm.wgsl"),
        look_layout: BindGroupLayoutDescriptor::new("swarm_sprite", &entries),
    });
}

impl SpecializedMeshPipeline for SwarmPipeline {
    type Key = Mesh2dPipelineKey;

    fn specialize(
        &self,
        view_key: Self::Key,
        mesh: &MeshVertexBufferLayoutRef,
    ) -> Result<RenderPipelineDescriptor, SpecializedMeshPipelineError> {
        let key = view_key | Mesh2dPipelineKey::BLEND_ALPHA;
        let mut descriptor = self.mesh_pipeline.specialize(key, mesh)?;
        descriptor.label = Some("swarm_sprite".into());
        descriptor.primitive.topology = PrimitiveTopology::TriangleStrip;
        descriptor.layout = vec![
            self.mesh_pipeline.view_layout.clone(),
            self.look_layout.clone(),
        ];
        descriptor.vertex.shader = self.shader.clone();
        // The shader's `Member`: pose, scale, color and rectangle.
        let formats = [Float32x4, Float32, Float32x4, Float32x4];
        descriptor.vertex.buffers = formats.into_iter().zip(0..).map(column).collect();
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.shader = self.shader.clone();
        }
        Ok(descriptor)
    }
}

fn column((format, location): (VertexFormat, u32)) -> VertexBufferLayout {
    VertexBufferLayout::from_vertex_formats(VertexStepMode::Instance, [format])
        .offset_locations_by(location)
}
