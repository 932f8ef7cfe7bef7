//! The render world's copy of each swarm, and its upload to the GPU.

use std::collections::BTreeMap;

use bevy::render::render_resource::{
    BindGroup, BindGroupEntries, Buffer, BufferUsages, PipelineCache, RawBufferVec, UniformBuffer,
};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::{render_asset::RenderAssets, texture::GpuImage};
use bevy::{camera::visibility::RenderLayers, prelude::*};

use super::pipeline::{Look, SwarmPipeline};

/// The swarms to draw, by their entity in the main world. They are sorted, so that those of equal z
/// do not trade places.
#[derive(Resource, Default)]
pub(super) struct Batches(pub BTreeMap<Entity, Batch>);

#[derive(Default)]
pub(super) struct Batch {
    pub image: AssetId<Image>,
    pub layers: RenderLayers,
    pub look: UniformBuffer<Look>,
    /// X, y, and the cosine and sine of the rotation.
    pub poses: Column<4>,
    pub scales: Column<1>,
    pub colors: Column<4>,
    pub rects: Column<4>,
    /// `None` while the image is missing.
    pub bind_group: Option<BindGroup>,
}

impl Batch {
    /// The pipeline's vertex buffers. The poses stand in for an empty column, which the shader ignores.
    pub fn buffers(&self) -> Option<[&Buffer; 4]> {
        let poses = self.poses.buffer()?;
        Some([
            poses,
            self.scales.buffer().unwrap_or(poses),
            self.colors.buffer().unwrap_or(poses),
            self.rects.buffer().unwrap_or(poses),
        ])
    }
}

/// `N` numbers for each member, or nothing. It is a vertex buffer, since WebGL2 has no storage buffers.
#[derive(Deref, DerefMut)]
pub(super) struct Column<const N: usize>(RawBufferVec<[f32; N]>);

impl<const N: usize> Default for Column<N> {
    fn default() -> Self {
        Self(RawBufferVec::new(BufferUsages::VERTEX))
    }
}

impl<const N: usize> Column<N> {
    /// Afterwards it has a buffer unless it is empty.
    fn upload(&mut self, max_members: usize, device: &RenderDevice, queue: &RenderQueue) {
        self.truncate(max_members);
        let len = self.len();
        if len == 0 {
            *self = default();
            return;
        }
        if self.capacity() / 8 > len {
            // Gives back the memory of a spike.
            let values = self.values().clone();
            *self = default();
            *self.values_mut() = values;
        }
        // Or else a growing swarm would need a new buffer in every frame.
        self.reserve(len.next_power_of_two().min(max_members), device);
        self.write_buffer(device, queue);
    }
}

pub(super) fn upload(
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
    pipeline: Res<SwarmPipeline>,
    cache: Res<PipelineCache>,
    images: Res<RenderAssets<GpuImage>>,
    mut batches: ResMut<Batches>,
) {
    let layout = cache.get_bind_group_layout(&pipeline.look_layout);
    let max_bytes = device.limits().max_buffer_size.min(u32::MAX.into());
    let max_members = max_bytes as usize / size_of::<[f32; 4]>();
    for (entity, batch) in &mut batches.0 {
        let Some(image) = images.get(batch.image) else {
            batch.bind_group = None;
            continue;
        };
        if batch.poses.len() > max_members {
            warn_once!(
                "This GPU draws only the first {max_members} members of the swarm {entity}."
            );
        }
        for column in [&mut batch.poses, &mut batch.colors, &mut batch.rects] {
            column.upload(max_members, &device, &queue);
        }
        batch.scales.upload(max_members, &device, &queue);
        batch.look.get_mut().image_size = image.size_2d().as_vec2();
        batch.look.write_buffer(&device, &queue);
        let entries =
            BindGroupEntries::sequential((&batch.look, &image.texture_view, &image.sampler));
        batch.bind_group = Some(device.create_bind_group("swarm_sprite", &layout, &entries));
    }
}
