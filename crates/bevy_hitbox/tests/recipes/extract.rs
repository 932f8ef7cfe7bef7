//! The root package's build script. It writes the code that each recipe of the manual shows to a file, so
//! that a test can run all of them together.

use std::{env, error::Error, fs, path::Path};

const PAGE: &str = "crates/bevy_hitbox/docs/recipes.md";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={PAGE}");
    let (page, folder) = (fs::read_to_string(PAGE)?, env::var("OUT_DIR")?);
    let (mut heading, mut code) = ("", None::<String>);
    for line in page.lines() {
        match (&mut code, line.strip_prefix("# ")) {
            (None, Some(text)) => heading = text,
            (None, None) => code = (line == "```rust").then(String::new),
            (Some(text), None) if line == "```" => {
                fs::write(Path::new(&folder).join(heading).with_extension("rs"), text)?;
                code = None;
            }
            (Some(text), None) => text.extend([line, "\n"]),
            // The page hides it.
            (Some(_), Some(_)) => {}
        }
    }
    Ok(())
}
