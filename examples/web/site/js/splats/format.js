// The .splat format: no header, and 32 little-endian bytes a splat. Those are a position (3 × f32),
// a scale (3 × f32), colour and opacity (4 × u8), and a quaternion w, x, y, z (4 × u8, 128 for zero).

import { formatCount } from "../page.js";

export const RECORD_BYTES = 32;
export const RECORD_FLOATS = 8;
export const COLOUR_AT = 24;
export const ROTATION_AT = 28;

/** The other formats that are read into it, by their extensions. */
export const FORMATS = { ply: "PLY", spz: "SPZ", sog: "SOG", ksplat: "ksplat" };

/**
 * @typedef {object} Scene
 * @property {string} name
 * @property {import("./camera.js").Bounds} bounds
 * @property {number} most The most splats that it has.
 * @property {number} [leftOut] Those of its file that were not finite.
 * @property {(count: number, signal: AbortSignal) => Promise<Uint8Array>} records
 */

/** Says why a file cannot be shown, though it may be sound. */
export class Refusal extends Error {}

/**
 * @param {number} count
 * @param {number} maxSplats
 */
export function checkCount(count, maxSplats) {
  if (count === 0) throw new Refusal("it is empty");
  if (count > maxSplats) {
    throw new Refusal(`it has ${formatCount(count)} splats, and the most here is ${formatCount(maxSplats)}`);
  }
}
