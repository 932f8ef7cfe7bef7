//! Tells whether a window can be opened, before Bevy would panic over it.

/// The examples are built for X11, and not for Wayland.
pub fn is_missing() -> bool {
    let needs_x11 = cfg!(all(unix, not(target_os = "macos")));
    needs_x11 && std::env::var_os("DISPLAY").is_none_or(|display| display.is_empty())
}
