// Downloads the example behind a progress bar, and starts it or says why it cannot.

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const loading = /** @type {HTMLElement} */ (document.getElementById("loading"));
const message = /** @type {HTMLElement} */ (document.getElementById("message"));
const progress = /** @type {HTMLProgressElement} */ (document.querySelector("progress"));

/**
 * Names the file, which the browser's own errors may not.
 * @param {string} file
 * @returns {(cause: unknown) => never}
 */
const failedToLoad = (file) => (cause) => {
  throw new Error(`${file} failed to load. Reload the page to try again`, { cause });
};

/** @returns {Promise<Response>} */
async function download() {
  const response = await fetch("danmaku_bg.wasm").catch(failedToLoad("danmaku_bg.wasm"));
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
canvas.addEventListener("webglcontextlost", () => {
  // The event may come after the errors that the loss has caused.
  message.textContent =
    "The example has stopped: the browser took its WebGL context away. Reload the page to start again.";
});

try {
  if (!document.createElement("canvas").getContext("webgl2")) {
    throw new Error("this browser has no WebGL2, or has it switched off");
  }
  // A static import that failed would keep this script from running at all.
  const script = import("./danmaku.js").catch(failedToLoad("danmaku.js"));
  const [{ default: start }, wasm] = await Promise.all([script, download()]);
  await start({ module_or_path: wasm });
} catch (error) {
  report(error);
}
loading.remove();
