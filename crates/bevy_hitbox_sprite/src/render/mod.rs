//! The render world's side: each swarm is one item of the transparent 2D phase.

mod batch;
mod draw;
mod extract;
mod pipeline;

use bevy::render::render_phase::AddRenderCommand;
use bevy::render::render_resource::SpecializedMeshPipelines;
use bevy::render::{GpuResourceAppExt, Render, RenderApp, RenderStartup, RenderSystems};
use bevy::sprite_render::{init_mesh_2d_pipeline, queue_sprites};
use bevy::{asset::embedded_asset, core_pipeline::core_2d::Transparent2d, prelude::*};

pub(crate) fn add_to(app: &mut App) {
    let Some(render_app) = app.get_sub_app_mut(RenderApp) else {
        return;
    };
    render_app
        .init_gpu_resource::<batch::Batches>()
        .init_gpu_resource::<SpecializedMeshPipelines<pipeline::SwarmPipeline>>()
        .add_render_command::<Transparent2d, draw::DrawSwarm>()
        .add_systems(RenderStartup, pipeline::init.after(init_mesh_2d_pipeline))
        .add_systems(ExtractSchedule, extract::extract)
        .add_systems(
            Render,
            (
                // The phase's sort is stable, so this decides between a swarm and a sprite at one z.
                draw::queue
                    .in_set(RenderSystems::Queue)
                    .after(queue_sprites),
                batch::upload.in_set(RenderSystems::PrepareBindGroups),
            ),
        );
    embedded_asset!(app, "swarm.wgsl");
}
