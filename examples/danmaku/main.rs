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
#[cfg_attr(target_family = "wasm", path = "host/browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "host/terminal.rs")]
mod host;
mod numbers;
mod scenes;
mod simulation;
#[cfg(test)]
mod testing;
mod timings;
mod window;

use bevy::{log::LogPlugin, prelude::*};

use flags::Flags;

fn main() -> AppExit {
    let flags = match Flags::read(host::arguments()) {
        Ok(flags) => flags,
        Err(error) => return host::reject(&error),
    };
    let mut log = LogPlugin::default();
    if flags.verbose {
        log.filter += ",danmaku=debug";
    }
    // Logging belongs to the process, and must outlive a window that fails to open.
    App::new().add_plugins(log);
    run(&flags).unwrap_or_else(|error| host::fail(&error))
}

fn run(flags: &Flags) -> Result<AppExit, String> {
    if !flags.headless {
        match host::open_window(flags) {
            Ok(engine) => return Ok(window::app(engine, flags).run()),
            Err(cause) if flags.screenshot.is_some() => {
                return Err(format!("--screenshot needs a window, but {cause}"));
            }
            Err(cause) => eprintln!("Running headless, because {cause}."),
        }
    }
    let report = headless::run(flags).map_err(|refusal| refusal.to_string())?;
    host::print(&report.to_string());
    Ok(AppExit::Success)
}
