//! Checks the choice of Bevy version. A `compile_error!` would drown among the unresolved imports.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let problem = match (cfg!(feature = "bevy_0_19"), cfg!(feature = "bevy_0_20")) {
        (true, true) => "both are on. For Bevy 0.20, also set `default-features = false`",
        (false, false) => "neither is on",
        _ => return,
    };
    println!(
        "cargo::error=bevy_hitbox needs exactly one of the features `bevy_0_19` and `bevy_0_20`, \
         but {problem}."
    );
}
