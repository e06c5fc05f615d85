// Opens the built demo in a headless browser.

import assert from "node:assert/strict";
import { after, before } from "node:test";
import { serve } from "../serve.js";
import { launch } from "./launch.js";

/** @typedef {import("playwright-core").Page} Page */

/** @type {import("node:http").Server} */
let server;
/** @type {import("playwright-core").Browser} */
let browser;

before(async () => {
  const { WGSORT_SITE } = process.env;
  assert(WGSORT_SITE, "run this through scripts/test");
  server = await serve(WGSORT_SITE, 0);
  browser = await launch();
});

after(async () => {
  server?.close();
  await browser?.close();
});

/**
 * Runs `test` on a fresh page, and fails if the console had any error or warning. WebGPU's
 * validation errors come as warnings.
 * @param {{ query?: string, prepare?: () => void, missing?: string, expected?: RegExp } & import("playwright-core").BrowserContextOptions} options
 *   `prepare` runs in the page, before the demo does. Files that match `missing` fail to arrive. The console
 *   may have messages that match `expected`.
 * @param {(page: Page) => Promise<void>} test
 */
export async function withPage({ query = "", prepare, missing, expected, ...options }, test) {
  // Reduced motion keeps the camera still.
  const context = await browser.newContext({
    viewport: { width: 720, height: 400 },
    reducedMotion: "reduce",
    ...options,
  });
  const page = await context.newPage();
  page.setDefaultTimeout(180_000);
  /** @type {string[]} */
  const complaints = [];
  /** @param {string} text */
  const complain = (text) => expected?.test(text) || complaints.push(text);
  page.on("pageerror", (error) => complain(error.message));
  page.on("console", (message) => {
    if (["error", "warning"].includes(message.type())) complain(message.text());
  });
  try {
    if (missing) await context.route(missing, (route) => route.abort());
    if (prepare) await page.addInitScript(prepare);
    const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
    await page.goto(`http://127.0.0.1:${port}/?${query}`);
    await page.locator("#loading").waitFor({ state: "hidden" });
    await test(page);
  } finally {
    if (complaints.length > 0) console.error(complaints.slice(0, 10).join("\n"));
    await context.close();
  }
  assert.equal(complaints.length, 0, "the console has errors");
}

/**
 * Waits for a check to end, and returns what it says.
 * @param {Page} page
 * @param {string} status Its selector.
 * @param {number} [timeout]
 */
export async function outcome(page, status, timeout) {
  await page.locator(`${status}:is(.passed, .incomplete, .failed), #notice:not([hidden])`).first().waitFor({ timeout });
  assert.equal(await page.textContent("#notice-text"), "");
  return page.innerText(status);
}
