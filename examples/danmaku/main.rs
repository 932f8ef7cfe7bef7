//! Four small games on `bevy_hitbox`, with a panel that tunes and times it.
//!
//! ```text
//! cargo run --release --example danmaku
//! ```
//!
//! To learn the plugin, read [`simulation`] and then one of the [`scenes`].

mod art;
mod compare;
mod controls;
mod flags;
mod guard;
mod headless;
mod scenes;
mod simulation;
mod swarm_sprite;
#[cfg(test)]
mod testing;
mod timings;
mod window;

use bevy::{log::LogPlugin, prelude::*};

use flags::Flags;

fn main() -> AppExit {
    let flags = Flags::read(std::env::args_os()).unwrap_or_else(|error| error.exit());
    // Logging belongs to the process, and must outlive a window that fails to open.
    App::new().add_plugins(LogPlugin::default());
    run(&flags).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        AppExit::error()
    })
}

fn run(flags: &Flags) -> Result<AppExit, String> {
    if !flags.headless {
        match window::app(flags) {
            Ok(mut app) => return Ok(app.run()),
            Err(cause) if flags.screenshot.is_some() => {
                return Err(format!("--screenshot needs a window, but {cause}"));
            }
            Err(cause) => eprintln!("Running headless, because {cause}."),
        }
    }
    let report = headless::run(flags).map_err(|refusal| refusal.to_string())?;
    print!("{report}");
    Ok(AppExit::Success)
}
