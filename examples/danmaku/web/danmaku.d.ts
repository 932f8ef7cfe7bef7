/** What wasm-bindgen writes. It runs the example's `main`. */
export default function start(options: { module_or_path: Response }): Promise<unknown>;
