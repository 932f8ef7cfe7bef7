//! Keeps each thread's warnings for its test to read.

use std::{cell::RefCell, io, sync::Once};

use bevy::log::{Level, tracing_subscriber};

thread_local!(static WARNINGS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

struct Recorder;

impl io::Write for Recorder {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let text = String::from_utf8_lossy(line);
        if text.contains("WARN bevy_hitbox") || text.contains("ERROR bevy_hitbox") {
            WARNINGS.with_borrow_mut(|warnings| warnings.push(text.into_owned()));
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn capture() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        tracing_subscriber::fmt()
            .with_max_level(Level::WARN)
            .with_ansi(false)
            // A browser has no system time.
            .without_time()
            .with_writer(|| Recorder)
            .init();
    });
}

/// Our crates' warnings and errors on this thread since the last call.
pub fn take_warnings() -> Vec<String> {
    WARNINGS.take()
}
