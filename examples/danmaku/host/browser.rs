//! Where the flags come from and the messages go, in a browser: the address, and `web/index.html`.

use bevy::prelude::*;

use crate::{flags::Flags, window};

pub fn arguments() -> impl Iterator<Item = String> {
    let search = web_sys::window().and_then(|window| window.location().search().ok());
    let search = search.unwrap_or_default();
    let parameters = form_urlencoded::parse(search.trim_start_matches('?').as_bytes());
    Flags::words_of_link(parameters).into_iter()
}

/// Covers the page with plain text.
pub fn print(text: &str) {
    let document = web_sys::window().and_then(|window| window.document());
    if let Some(message) = document.and_then(|it| it.get_element_by_id("message")) {
        message.set_text_content(Some(text));
    }
}

pub fn fail(cause: &str) -> AppExit {
    print(&format!("error: {cause}"));
    AppExit::error()
}

pub fn reject(flags: &clap::Error) -> AppExit {
    print(&format!(
        "{flags}\nOn this page, flags are written as in ?scene=battle&actors=5000, or ?help."
    ));
    AppExit::error()
}

/// An app with a window, or why there can be none. The page has made sure of WebGL2.
pub fn open_window(flags: &Flags) -> Result<App, String> {
    if flags.screenshot.is_some() {
        return Err("a page's window cannot be saved to a file".into());
    }
    let mut app = App::new();
    app.add_plugins(window::engine());
    Ok(app)
}
