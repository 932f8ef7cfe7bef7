// Downloads the example behind a progress bar, and starts it or says why it cannot.

import start from "./danmaku.js";

const loading = /** @type {HTMLElement} */ (document.getElementById("loading"));
const message = /** @type {HTMLElement} */ (document.getElementById("message"));
const progress = /** @type {HTMLProgressElement} */ (document.querySelector("progress"));

/** @returns {Promise<Response>} */
async function download() {
  const response = await fetch("danmaku_bg.wasm");
  if (!response.ok || !response.body) {
    throw new Error(`the server answered ${response.status} for danmaku_bg.wasm`);
  }
  /** @type {TransformStream<Uint8Array, Uint8Array>} */
  const counter = new TransformStream({
    transform(chunk, output) {
      progress.value += chunk.length;
      output.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter), {
    headers: { "Content-Type": "application/wasm" },
  });
}

/** @param {unknown} error */
function report(error) {
  // The first error is the cause of the others.
  message.textContent ||= `The example cannot run: ${error instanceof Error ? error.message : error}.`;
}

addEventListener("error", (event) => report(event.error ?? event.message));
addEventListener("unhandledrejection", (event) => report(event.reason));

try {
  if (!document.createElement("canvas").getContext("webgl2")) {
    throw new Error("this browser has no WebGL2, or has it switched off");
  }
  await start({ module_or_path: await download() });
} catch (error) {
  report(error);
}
loading.remove();
