//! Ends a run after `--frames`, with a `--screenshot` if one was asked for.

use std::path::PathBuf;

use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::{diagnostic::FrameCount, prelude::*};

use crate::flags::Flags;

const DEFAULT_FRAMES: u32 = 120;

/// The renderer has no picture before this frame.
const FIRST_DRAWN_FRAME: u32 = 3;

pub fn add_to(app: &mut App, flags: &Flags) {
    let at_frame = |last: u32| move |frames: Res<FrameCount>| frames.0.wrapping_add(1) == last;
    match (flags.screenshot.clone(), flags.frames) {
        (Some(path), frames) => {
            let capture = move |mut commands: Commands| {
                commands
                    .spawn(Screenshot::primary_window())
                    .observe(save_and_exit(path.clone()));
            };
            let last = frames.unwrap_or(DEFAULT_FRAMES).max(FIRST_DRAWN_FRAME);
            app.add_systems(Update, capture.run_if(at_frame(last)));
        }
        (None, Some(last)) => {
            app.add_systems(Update, exit.run_if(at_frame(last)));
        }
        (None, None) => {}
    }
}

fn exit(mut exit: MessageWriter<AppExit>) {
    exit.write(AppExit::Success);
}

/// Bevy's `save_to_disk` would only log a failure, and the exit status would not show it.
fn save_and_exit(path: PathBuf) -> impl Fn(On<ScreenshotCaptured>, MessageWriter<AppExit>) {
    move |captured, mut exit| {
        let image = captured
            .image
            .clone()
            .try_into_dynamic()
            .map_err(|error| error.to_string());
        let saved = image.and_then(|image| {
            image
                .to_rgb8()
                .save(&path)
                .map_err(|error| error.to_string())
        });
        exit.write(match saved {
            Ok(()) => AppExit::Success,
            Err(error) => {
                eprintln!("error: cannot save {}: {error}", path.display());
                AppExit::error()
            }
        });
    }
}
