//! An app that can load levels, with no window and no GPU.

use bevy::app::Plugins;
use bevy::image::{CompressedImageFormats, ImageLoader, TextureAtlasPlugin};
use bevy::prelude::*;
use bevy::render::{RenderApp, sync_world::SyncWorldPlugin};

/// Adds a level `loader`, and what it needs of Bevy.
///
/// With their `render` feature, the loaders expect a renderer while they are added. A server leaves that
/// feature off, and needs only the first call here.
pub fn add_loader<Marker>(app: &mut App, assets: AssetPlugin, loader: impl Plugins<Marker>) {
    app.add_plugins((
        MinimalPlugins,
        assets,
        ImagePlugin::default(),
        TextureAtlasPlugin,
    ))
    .register_asset_loader(ImageLoader::new(CompressedImageFormats::NONE));

    app.add_plugins(SyncWorldPlugin)
        .init_asset::<Shader>()
        .init_resource::<ClearColor>()
        .insert_sub_app(RenderApp, SubApp::new());
    app.add_plugins(loader).remove_sub_app(RenderApp);
}
