# shellcheck shell=bash
# Gets the tools of a build for the web. Source it in the repository's root.

wasm=wasm32-unknown-unknown
tools=${XDG_CACHE_HOME:-$HOME/.cache}/bevy_hitbox
export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="-C target-feature=+simd128"

has() { command -v "$1" >/dev/null; }

missing() {
    echo "error: the build for the web needs $1" >&2
    exit 1
}

# from_conda_forge FOLDER PACKAGE...: installs them once, and puts them on the path.
from_conda_forge() {
    local folder=$tools/$1
    [[ -d $folder/bin ]] ||
        { has micromamba && micromamba create --yes --quiet --prefix "$folder" --channel conda-forge "${@:2}"; } ||
        return
    PATH=$folder/bin:$PATH
}

need_wasm_target() {
    [[ -d $(rustc --print target-libdir --target "$wasm") ]] ||
        { [[ ! -d $tools/rust ]] && has rustup && rustup target add "$wasm"; } ||
        from_conda_forge rust rust=1.96.0 "rust-std-$wasm=1.96.0" ||
        missing "Rust's target $wasm: run 'rustup target add $wasm'"
}

# It reads only what its own version wrote.
need_wasm_bindgen() {
    local version
    version=$(cargo pkgid wasm-bindgen)
    version=${version##*@}
    PATH=$tools/wasm-bindgen/bin:$PATH
    [[ $(wasm-bindgen --version 2>/dev/null) == "wasm-bindgen $version" ]] ||
        cargo install --debug --root "$tools/wasm-bindgen" --bin wasm-bindgen "wasm-bindgen-cli@$version"
}

# Older ones do not know all that Rust emits.
need_wasm_opt() {
    { has wasm-opt && (($(wasm-opt --version | grep -Eom1 '[0-9]+' | head -n 1) >= 121)); } ||
        from_conda_forge binaryen binaryen ||
        missing "wasm-opt 121 or later, from Binaryen: 'npm install --global binaryen' has it"
}

# build_example NAME FOLDER [CARGO FLAG...]: leaves NAME.js and NAME_bg.wasm there.
build_example() {
    cargo build --locked --profile web --target "$wasm" --example "$1" "${@:3}"
    wasm-bindgen --target web --no-typescript --out-dir "$2" "${CARGO_TARGET_DIR:-target}/$wasm/web/examples/$1.wasm"
}
