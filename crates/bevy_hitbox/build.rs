//! Checks the choice of Bevy version. A `compile_error!` would drown among the unresolved imports.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let problem = match (cfg!(feature = "bevy_0_19"), cfg!(feature = "bevy_0_20")) {
        (true, true) => {
            "both are on. For Bevy 0.20, every crate that depends on bevy_hitbox must set \
             `default-features = false`: your game, and each library that it uses. \
             `cargo tree --edges features --invert bevy_hitbox` shows which does not"
        }
        (false, false) => "neither is on",
        _ => return,
    };
    println!(
        "cargo::error=bevy_hitbox needs exactly one of the features `bevy_0_19` and `bevy_0_20`, \
         but {problem}."
    );
}
