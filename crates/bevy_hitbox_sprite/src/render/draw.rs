//! Queues each swarm for the cameras that see it, and draws it.

use bevy::ecs::system::lifetimeless::SRes;
use bevy::mesh::{MeshVertexBufferLayout, MeshVertexBufferLayouts};
use bevy::render::render_phase::{
    DrawFunctions, PhaseItem, PhaseItemExtraIndex, RenderCommand, RenderCommandResult,
    SetItemPipeline, TrackedRenderPass, ViewSortedRenderPhases,
};
use bevy::render::render_resource::{PipelineCache, SpecializedMeshPipelines};
use bevy::render::{sync_world::MainEntity, view::ExtractedView};
use bevy::sprite_render::{SetMesh2dViewBindGroup, ViewKeyCache};
use bevy::{camera::visibility::RenderLayers, core_pipeline::core_2d::Transparent2d};
use bevy::{math::FloatOrd, prelude::*};

use super::{batch::Batches, pipeline::SwarmPipeline};

pub(super) fn queue(
    batches: Res<Batches>,
    views: Query<(&MainEntity, &ExtractedView, Option<&RenderLayers>)>,
    (view_keys, draw_functions): (Res<ViewKeyCache>, Res<DrawFunctions<Transparent2d>>),
    (pipeline, cache): (Res<SwarmPipeline>, Res<PipelineCache>),
    mut pipelines: ResMut<SpecializedMeshPipelines<SwarmPipeline>>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent2d>>,
    mut mesh_layouts: Local<MeshVertexBufferLayouts>,
) -> Result {
    let draw_function = draw_functions.read().id::<DrawSwarm>();
    // The shader makes the four corners itself.
    let no_mesh = mesh_layouts.insert(MeshVertexBufferLayout::new(Vec::new(), default()));
    for (camera, view, layers) in &views {
        let phase = phases.get_mut(&view.retained_view_entity);
        let Some((phase, &view_key)) = phase.zip(view_keys.get(camera)) else {
            continue;
        };
        let layers = layers.unwrap_or_default();
        for (&entity, batch) in (batches.0.iter()).filter(|(_, it)| it.layers.intersects(layers)) {
            phase.add_transient(Transparent2d {
                sort_key: FloatOrd(batch.look.get().z),
                // Under its main entity, Bevy would take the item for a mesh that the entity has too.
                entity: (entity, Entity::PLACEHOLDER.into()),
                pipeline: pipelines.specialize(&cache, &pipeline, view_key, &no_mesh)?,
                draw_function,
                // This counts items of the phase, not instances.
                batch_range: 0..1,
                extracted_index: usize::MAX,
                extra_index: PhaseItemExtraIndex::None,
                indexed: false,
            });
        }
    }
    Ok(())
}

pub(super) type DrawSwarm = (SetItemPipeline, SetMesh2dViewBindGroup<0>, DrawBatch);

pub(super) struct DrawBatch;

impl RenderCommand<Transparent2d> for DrawBatch {
    type Param = SRes<Batches>;
    type ViewQuery = ();
    type ItemQuery = ();

    fn render<'w>(
        item: &Transparent2d,
        (): (),
        _: Option<()>,
        batches: Res<'w, Batches>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        if let Some(batch) = batches.into_inner().0.get(&item.entity())
            && let Some(bind_group) = &batch.bind_group
            && let Some(buffers) = batch.buffers()
        {
            pass.set_bind_group(1, bind_group, &[]);
            for (slot, buffer) in buffers.into_iter().enumerate() {
                pass.set_vertex_buffer(slot, buffer.slice(..));
            }
            pass.draw(0..4, 0..batch.poses.len() as u32);
            return RenderCommandResult::Success;
        }
        RenderCommandResult::Skip
    }
}
