// Plays the built example in Chromium. `.ci/browser-test` builds it and runs this.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {{ page: Page, log: string[] }} Visit */
/** @typedef {[x: number, y: number]} Place */
/**
 * @typedef {object} Options
 * @property {(page: Page) => Promise<unknown>} [prepare] Runs before the page is opened.
 * @property {{ width: number, height: number }} [viewport]
 * @property {boolean} [breaks] The test breaks the page, so errors are in order.
 */

const { CHROMIUM, SITE, HASH_SOURCE, SCREENSHOTS } = process.env;

/** A software renderer on a busy machine is slow, and Compare takes some 240 frames. */
const PATIENCE_MS = 300_000;
const WINDOW = { width: 1280, height: 720 };
const STAGE = { x: 0, y: 0, width: 960, height: 720 };
const PHONE = { width: 390, height: 720 };
const PHONE_STAGE = { x: 0, y: 0, width: 390, height: 292 };

// As examples/danmaku/window/panel.rs lays out the Actors scene,
/** @type {Place} */ const COUNT_SLIDER = [1090, 46];
/** @type {Place} */ const LEVEL_7_ON_SLIDER = [1119, 181];
/** @type {Place} */ const COMPARE_BUTTON = [1195, 223];
// and Danmaku on a phone.
/** @type {Place} */ const PHONE_LEVEL_10_ON_SLIDER = [262, 496];
/** @type {Place} */ const PHONE_COMPARE_BUTTON = [234, 538];

const browser = await chromium.launch({
  executablePath: CHROMIUM,
  args: ["--enable-unsafe-swiftshader", "--use-angle=swiftshader"],
});
after(() => browser.close());

/**
 * Opens the example in a new page, and fails if that logs an error while `play` runs.
 * @param {string} query
 * @param {(visit: Visit) => Promise<void>} play
 * @param {Options} [options]
 */
async function open(query, play, { prepare, viewport = WINDOW, breaks = false } = {}) {
  const page = await browser.newPage({ viewport });
  page.setDefaultTimeout(PATIENCE_MS);
  /** @type {string[]} */ const log = [];
  /** @type {string[]} */ const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (line) => {
    // Bevy logs its errors as ordinary lines, and the browser those of WebGL as warnings.
    const isError = line.type() === "error" || /ERROR|GL_INVALID|INVALID_OP/.test(line.text());
    (isError ? errors : log).push(line.text());
  });
  try {
    await prepare?.(page);
    await page.goto(`${SITE}/${query}`);
    await page.waitForFunction(
      () => !document.querySelector("#loading") || document.querySelector("#message")?.textContent,
    );
    await play({ page, log });
  } finally {
    if (SCREENSHOTS) {
      await page.screenshot({ path: `${SCREENSHOTS}/${query.replace(/\W+/g, "-").slice(1)}.png` });
    }
    await page.close();
    assert.deepEqual(breaks ? [] : errors, []);
  }
}

/**
 * @param {string} what
 * @param {() => Promise<boolean>} holds
 */
async function until(what, holds) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await holds())) {
    assert(Date.now() < deadline, `it never happened that ${what}`);
    await sleep(300);
  }
}

/**
 * Repeats `act` until the example logs a new line that matches.
 * @param {Visit} visit
 * @param {RegExp} pattern
 * @param {() => Promise<void>} [act]
 */
async function untilLogged({ log }, pattern, act) {
  const first = act ? log.length : 0;
  await until(`the log had ${pattern}`, async () => {
    await act?.();
    return log.slice(first).some((line) => pattern.test(line));
  });
}

/**
 * The example feels only what is held down for a whole frame.
 * @param {Page} page
 */
async function passFrames(page) {
  for (let frame = 0; frame < 4; frame++) {
    await page.evaluate(() => new Promise(requestAnimationFrame));
  }
}

/**
 * @param {Page} page
 * @param {Place} place
 */
async function press(page, place) {
  await page.mouse.move(...place);
  await passFrames(page);
  await page.mouse.down();
  await passFrames(page);
  await page.mouse.up();
  await passFrames(page);
}

/**
 * The pixels of the game, without the panel.
 * @param {Page} page
 */
async function stage(page, clip = STAGE) {
  const { data } = PNG.sync.read(await page.screenshot({ clip }));
  return new Uint32Array(Uint8Array.from(data).buffer);
}

/** @param {Page} page */
const untilDrawn = (page, clip = STAGE) =>
  until("the game was drawn", async () => new Set(await stage(page, clip)).size > 500);

/** @param {Page} page */
const messageOf = (page) => page.locator("#message").innerText();

/** @param {Page} page */
const canvasFits = (page) =>
  page.locator("canvas").evaluate((/** @type {HTMLCanvasElement} */ canvas) => {
    return canvas.width === innerWidth && canvas.height === innerHeight;
  });

const SCENES = ["danmaku", "danmaku&bullets=swarm&actors=5000", "actors", "battle", "cavern"];
for (const scene of SCENES) {
  test(`?scene=${scene} is drawn, moves, and feels the keys`, () =>
    open(`?scene=${scene}&verbose`, async (visit) => {
      const { page } = visit;
      await untilDrawn(page);
      const before = await stage(page);
      await until("it moved", async () => (await stage(page)).some((it, at) => it !== before[at]));
      await page.locator("canvas").focus();
      // Tab gives the panel the keyboard, and the game's keys must take it back.
      await page.keyboard.press("Tab");
      await untilLogged(visit, /the panel has the keyboard/);
      await page.keyboard.down("z");
      await passFrames(page);
      await page.keyboard.up("z");
      await page.keyboard.down("ArrowRight");
      await untilLogged(visit, /player at/, () => passFrames(page));
      assert.equal(await messageOf(page), "");
    }));
}

test("the sliders and Compare work, and the canvas follows the window", () =>
  open("?scene=actors&actors=20&verbose", async (visit) => {
    const { page } = visit;
    await untilLogged(visit, /settings: 20 actors, quadtree, automatic level/);
    await untilLogged(visit, /quadtree, level 7/, () => press(page, LEVEL_7_ON_SLIDER));
    await untilLogged(visit, /settings: \d{3} actors/, () => press(page, COUNT_SLIDER));
    await press(page, COMPARE_BUTTON);
    await untilLogged(visit, /compared Actors, \d{3} actors\./);

    await page.setViewportSize({ width: 1000, height: 600 });
    await until("the canvas fitted", () => canvasFits(page));
  }));

test("a shared link opens on a phone, where Compare ranks levels 0 and 10 behind Auto", (context) =>
  open(
    "?utm_source=x&verbose&fbclid=x",
    async (visit) => {
      const { page, log } = visit;
      assert.equal(await messageOf(page), "");
      await until("the canvas fitted", () => canvasFits(page));
      await untilDrawn(page, PHONE_STAGE);
      await untilLogged(visit, /quadtree, level 10/, () => press(page, PHONE_LEVEL_10_ON_SLIDER));
      await press(page, PHONE_COMPARE_BUTTON);
      await untilLogged(visit, /compared Danmaku, 900 bullets and [\d,]+ fireflies/);

      const [auto, shallow, deep] = ["automatic level", "level 0", "level 10"].map((level) =>
        Number(new RegExp(`timed quadtree, ${level}: ([\\d.]+) ms`).exec(log.join("\n"))?.[1]),
      );
      const times = `Auto ${auto} ms, level 0 ${shallow} ms, level 10 ${deep} ms`;
      context.diagnostic(times);
      assert(auto > 0 && shallow > 1.5 * auto && deep > 3 * auto, times);
    },
    { viewport: PHONE },
  ));

test("?headless shows the table", () =>
  open("?headless&frames=5&scene=battle", async ({ page }) => {
    assert.match(await messageOf(page), /^Battle: 2000 actors, 5 frames/);
  }));

test("a bad parameter is named, as plain text", () =>
  open("?utm_source=x&scene=<b>space</b>", async ({ page }) => {
    assert.match(await messageOf(page), /invalid value '<b>space<\/b>'.*danmaku, actors/s);
  }));

test("a browser without WebGL2 is told so", () =>
  open(
    "?scene=battle",
    async ({ page }) => assert.match(await messageOf(page), /has no WebGL2/),
    {
      prepare: (page) =>
        page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null)),
    },
  ));

for (const file of ["loader.js", "danmaku.js", "danmaku_bg.wasm"]) {
  test(`it is told when ${file} fails to load`, () =>
    open(
      `?without=${file}`,
      async ({ page }) => assert.match(await messageOf(page), new RegExp(`${file} failed to load`)),
      { prepare: (page) => page.route(`**/${file}`, (route) => route.abort()), breaks: true },
    ));
}

test("a lost WebGL context is told", () =>
  open(
    "?scene=cavern",
    async ({ page }) => {
      await untilDrawn(page);
      await page.locator("canvas").evaluate((/** @type {HTMLCanvasElement} */ canvas) => {
        canvas.getContext("webgl2")?.getExtension("WEBGL_lose_context")?.loseContext();
      });
      await until("it was told", async () => /WebGL context/.test(await messageOf(page)));
    },
    { breaks: true },
  ));

test("the events have the hash that they have on x86-64", () =>
  open("?help", async (visit) => {
    const source = readFileSync(`${HASH_SOURCE}`, "utf8");
    const pinned = /PINNED_HASH: u64 = (\w+);/.exec(source)?.[1].replaceAll("_", "");
    await visit.page.evaluate(async (path) => {
      await (await import(path)).default();
    }, "/pinned_hash.js");
    await untilLogged(visit, /: 0x/);
    assert.deepEqual(visit.log.map((line) => line.split(": ")[1]), [pinned]);
  }));
