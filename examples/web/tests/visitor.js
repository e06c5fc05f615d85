// What a visitor does on the page, and sees there.

import assert from "node:assert/strict";

/** @typedef {import("playwright-core").Page} Page */

export const query = "splats=10000";
export const [RED, BLUE] = [0, 2];

/** @type {(value: number, low: number, high: number, what: string) => void} */
export function within(value, low, high, what) {
  assert(low <= value && value <= high, `${what}: ${value} is not in ${low}..${high}`);
}

/** @type {(page: Page, name: string, buffer: Buffer) => Promise<void>} */
export async function pickFile(page, name, buffer) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.click("#open")]);
  await chooser.setFiles({ name, mimeType: "application/octet-stream", buffer });
}

/** @type {(page: Page, name: string, buffer: Buffer) => Promise<void>} */
export async function dropFile(page, name, buffer) {
  const dataTransfer = await page.evaluateHandle(
    ({ name, bytes }) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    { name, bytes: [...buffer] },
  );
  await page.dispatchEvent("canvas", "drop", { dataTransfer });
}

/** @type {(page: Page, pixels: number) => Promise<void>} */
export async function drag(page, pixels) {
  await page.mouse.move(310, 200);
  await page.mouse.down();
  await page.mouse.move(310 + pixels, 200);
  await page.mouse.up();
}

/** @param {Page} page */
export async function notice(page) {
  await page.locator("#notice").waitFor();
  return page.innerText("#notice-text");
}

/** @type {(page: Page, name: string, buffer: Buffer) => Promise<void>} Waits until it is the scene. */
export async function openFile(page, name, buffer) {
  await pickFile(page, name, buffer);
  await page.locator("#loading").waitFor({ state: "hidden" });
  assert.equal(await page.innerText("#scene-name"), name, await page.innerText("#notice-text"));
}

/**
 * Holds back the downloads that match, until the function that it returns is called.
 * @param {Page} page
 * @param {RegExp} urls
 */
export async function stall(page, urls) {
  let release = () => {};
  const released = new Promise((resolve) => (release = () => resolve(undefined)));
  // The page may have given the download up meanwhile.
  await page.context().route(urls, (route) => released.then(() => route.continue()).catch(() => {}));
  return release;
}
