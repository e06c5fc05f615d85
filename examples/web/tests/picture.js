// Reads what the canvas shows, from screenshots.

import { join } from "node:path";

/** @typedef {import("playwright-core").Page} Page */

/**
 * The canvas's pixels as RGBA, once the GPU has drawn all that was asked of it.
 * @param {Page} page
 * @param {string} [style] CSS for the time of the screenshot.
 */
export async function picture(page, style = "") {
  await page.locator("#loading").waitFor({ state: "hidden" });
  await page.locator('canvas[aria-busy="false"]').waitFor();
  const clip = (await page.locator("canvas").boundingBox()) ?? undefined;
  const png = await page.screenshot({ clip, style: `header, #notice { visibility: hidden } ${style}` });
  const rgba = await page.evaluate(async (base64) => {
    const bitmap = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
    const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d", { willReadFrequently: true });
    context?.drawImage(bitmap, 0, 0);
    return new Uint8Array(context?.getImageData(0, 0, bitmap.width, bitmap.height).data ?? []);
  }, png.toString("base64"));
  return Uint8Array.from(rgba);
}

/** @param {Page} page */
export const sky = (page) => picture(page, "canvas { opacity: 0 }");

/**
 * The share of pixels that look different.
 * @param {Uint8Array} a
 * @param {Uint8Array} b
 */
export function difference(a, b) {
  let different = 0;
  for (let at = 0; at < a.length; at += 4) {
    if ([0, 1, 2].some((channel) => Math.abs(a[at + channel] - b[at + channel]) > 16)) different++;
  }
  return different / (a.length / 4);
}

/**
 * The share of pixels that are all but pure red (0), green (1) or blue (2).
 * @param {Uint8Array} rgba
 * @param {number} channel
 */
export function shareOf(rgba, channel) {
  let pure = 0;
  for (let at = 0; at < rgba.length; at += 4) {
    if ([0, 1, 2].every((each) => (each === channel ? rgba[at + each] > 200 : rgba[at + each] < 55))) pure++;
  }
  return pure / (rgba.length / 4);
}

/**
 * Saves the whole page for a person to look at, if WGSORT_SCREENSHOTS names a folder.
 * @param {Page} page
 * @param {string} name
 */
export async function keep(page, name) {
  const folder = process.env.WGSORT_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`) });
}
