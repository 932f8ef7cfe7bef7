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

const { CHROMIUM, SITE, HASH_SOURCE, SCREENSHOTS } = process.env;

/** A software renderer on a busy machine is slow. */
const PATIENCE_MS = 120_000;
const WINDOW = { width: 1280, height: 720 };
const STAGE = { x: 0, y: 0, width: 960, height: 720 };

// As examples/danmaku/window/panel.rs lays out the Actors scene.
/** @type {Place} */ const COUNT_SLIDER = [1090, 46];
/** @type {Place} */ const LEVEL_7_ON_SLIDER = [1119, 181];
/** @type {Place} */ const COMPARE_BUTTON = [1195, 223];

const browser = await chromium.launch({
  executablePath: CHROMIUM,
  args: ["--enable-unsafe-swiftshader", "--use-angle=swiftshader"],
});
after(() => browser.close());

/**
 * Opens the example in a new page, and fails if that logs an error while `play` runs.
 * @param {string} query
 * @param {(visit: Visit) => Promise<void>} play
 * @param {(page: Page) => Promise<unknown>} [prepare]
 */
async function open(query, play, prepare) {
  const page = await browser.newPage({ viewport: WINDOW });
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
    await page.locator("#loading").waitFor({ state: "detached" });
    await play({ page, log });
  } finally {
    if (SCREENSHOTS) {
      await page.screenshot({ path: `${SCREENSHOTS}/${query.replace(/\W+/g, "-").slice(1)}.png` });
    }
    await page.close();
    assert.deepEqual(errors, []);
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
async function stage(page) {
  const { data } = PNG.sync.read(await page.screenshot({ clip: STAGE }));
  return new Uint32Array(Uint8Array.from(data).buffer);
}

/** @param {Page} page */
const messageOf = (page) => page.locator("#message").innerText();

const SCENES = ["danmaku", "danmaku&bullets=swarm&actors=5000", "actors", "battle", "cavern"];
for (const scene of SCENES) {
  test(`?scene=${scene} is drawn, moves, and feels the keys`, () =>
    open(`?scene=${scene}&verbose`, async (visit) => {
      const { page } = visit;
      await until("the canvas was drawn", async () => new Set(await stage(page)).size > 500);
      const before = await stage(page);
      await until("it moved", async () => (await stage(page)).some((it, at) => it !== before[at]));
      await page.locator("canvas").focus();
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
    await untilLogged(visit, /compared\./);

    await page.setViewportSize({ width: 1000, height: 600 });
    await until("the canvas fitted", () =>
      page.locator("canvas").evaluate((/** @type {HTMLCanvasElement} */ canvas) => {
        return canvas.width === innerWidth && canvas.height === innerHeight;
      }),
    );
  }));

test("?headless shows the table", () =>
  open("?headless&frames=5&scene=battle", async ({ page }) => {
    assert.match(await messageOf(page), /^Battle: 2000 actors, 5 frames/);
  }));

test("a bad parameter is named, as plain text", () =>
  open("?scene=<b>space</b>", async ({ page }) => {
    assert.match(await messageOf(page), /invalid value '<b>space<\/b>'.*danmaku, actors/s);
  }));

test("a browser without WebGL2 is told so", () =>
  open(
    "?scene=battle",
    async ({ page }) => assert.match(await messageOf(page), /has no WebGL2/),
    (page) => page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null)),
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
