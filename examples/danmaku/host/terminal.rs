//! Where the flags come from and the messages go, on a desktop.

#[path = "../../common/display.rs"]
mod display;

use std::{env, ffi::OsString, panic};

use bevy::{app::TerminalCtrlCHandlerPlugin, prelude::*};

use crate::{flags::Flags, window};

pub fn arguments() -> impl Iterator<Item = OsString> {
    env::args_os()
}

pub fn print(text: &str) {
    print!("{text}");
}

pub fn fail(cause: &str) -> AppExit {
    eprintln!("error: {cause}");
    AppExit::error()
}

pub fn reject(flags: &clap::Error) -> AppExit {
    flags.exit()
}

/// An app with a window, or why there can be none.
pub fn open_window(_: &Flags) -> Result<App, String> {
    if display::is_missing() {
        return Err("there is no display (DISPLAY is not set)".into());
    }
    let build = || {
        let mut app = App::new();
        // It would swallow Ctrl+C in the headless run that follows a failure here.
        app.add_plugins(window::engine().disable::<TerminalCtrlCHandlerPlugin>());
        app
    };
    catch_panic(build).map_err(|cause| format!("no window can be opened ({cause})"))
}

/// Bevy reports a dead display, a missing library or a missing GPU only by panicking.
fn catch_panic(build: fn() -> App) -> Result<App, String> {
    let printing_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let result = panic::catch_unwind(build);
    panic::set_hook(printing_hook);
    result.map_err(|payload| match payload.downcast::<String>() {
        Ok(message) => *message,
        Err(payload) => payload
            .downcast_ref::<&str>()
            .unwrap_or(&"no cause given")
            .to_string(),
    })
}
