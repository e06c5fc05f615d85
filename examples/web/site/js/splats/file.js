// Makes a scene of a user's file.

import { recordsFromWorker } from "../background.js";
import { formatCount } from "../page.js";
import { FORMATS, RECORD_BYTES, RECORD_FLOATS, ROTATION_AT, checkCount } from "./format.js";

/** @typedef {import("../vector.js").Vector} Vector */

const READER = new URL("reader/worker.js", import.meta.url);
const OTHER_FORMATS = `The other formats here are ${Object.values(FORMATS).join(", ")}. PlayCanvas's splat-transform converts more to PLY`;

/**
 * @param {File} file
 * @param {number} maxSplats
 * @param {AbortSignal} signal
 * @returns {Promise<import("./format.js").Scene>} Or an error that says what is wrong with "it".
 */
export async function readScene(file, maxSplats, signal) {
  const isPly = /^ply\s/.test(await file.slice(0, 4).text());
  const format = isPly ? "ply" : Object.keys(FORMATS).find((each) => file.name.toLowerCase().endsWith(`.${each}`));
  const all = await (format && file.size > 0
    ? recordsFromWorker("its reader", READER, { file, format, maxSplats }, signal)
    : readSplats(file, maxSplats));
  const bytes = keepFinite(all);
  const [most, leftOut] = [bytes.length, all.length - bytes.length].map((length) => length / RECORD_BYTES);
  if (most === 0) throw new Error("it is damaged: its splats are not finite");
  const bounds = findBounds(new Float32Array(bytes.buffer), most);
  return { name: file.name, bounds, most, leftOut, records: async (count) => thin(bytes, most, count) };
}

/**
 * @param {File} file
 * @param {number} maxSplats
 */
async function readSplats(file, maxSplats) {
  const count = file.size / RECORD_BYTES;
  if (!Number.isInteger(count)) {
    const size = `${formatCount(file.size)} bytes are not a whole number of ${RECORD_BYTES}-byte splats`;
    throw new Error(`it is truncated, or not a .splat file (${size}). ${OTHER_FORMATS}`);
  }
  checkCount(count, maxSplats);
  const bytes = new Uint8Array(await file.arrayBuffer());
  // With no header to go by, the numbers themselves must make sense.
  let unitRotations = 0;
  for (let nth = 0; nth < count; nth++) {
    let norm = 0;
    for (let at = 0; at < 4; at++) norm += (bytes[nth * RECORD_BYTES + ROTATION_AT + at] / 128 - 1) ** 2;
    if (Math.abs(norm - 1) < 0.1) unitRotations++;
  }
  if (unitRotations < count / 2) throw new Error(`it is not a .splat file (its rotations make no sense). ${OTHER_FORMATS}`);
  return bytes;
}

/**
 * Moves the splats whose position and scale are finite to the front, and returns those.
 * @param {Uint8Array} bytes
 */
function keepFinite(bytes) {
  const floats = new Float32Array(bytes.buffer);
  let end = 0;
  for (let start = 0; start < bytes.length; start += RECORD_BYTES) {
    let sum = 0;
    for (let at = 0; at < 6; at++) sum += floats[start / 4 + at];
    if (!Number.isFinite(sum)) continue;
    if (end < start) bytes.copyWithin(end, start, start + RECORD_BYTES);
    end += RECORD_BYTES;
  }
  return bytes.subarray(0, end);
}

/**
 * Captures have strays far from their subject, so this goes by quantiles of a sample.
 * @param {Float32Array} floats
 * @param {number} count
 */
function findBounds(floats, count) {
  const samples = Math.min(count, 10_000);
  const splats = Array.from({ length: samples }, (_, nth) => {
    const at = Math.floor((nth * count) / samples) * RECORD_FLOATS;
    return floats.subarray(at, at + 6);
  });
  /** @type {(share: number, of: (splat: Float32Array) => number) => number} */
  const quantile = (share, of) => Float64Array.from(splats, of).sort()[Math.floor(share * samples)];
  /** @param {number} axis */
  const middle = (axis) => (quantile(0.05, (splat) => splat[axis]) + quantile(0.95, (splat) => splat[axis])) / 2;
  /** @type {Vector} */
  const centre = [middle(0), middle(1), middle(2)];
  const radius = quantile(0.9, ([x, y, z, ...sizes]) => {
    return Math.hypot(x - centre[0], y - centre[1], z - centre[2]) + Math.hypot(...sizes);
  });
  return { centre, radius: radius || 1 };
}

/**
 * Takes `count` of the records, evenly: a file's first ones may all lie in one corner.
 * @param {Uint8Array} bytes
 * @param {number} most
 * @param {number} count
 */
function thin(bytes, most, count) {
  if (count === most) return bytes;
  const kept = new Uint8Array(count * RECORD_BYTES);
  for (let nth = 0; nth < count; nth++) {
    const at = Math.floor((nth * most) / count) * RECORD_BYTES;
    kept.set(bytes.subarray(at, at + RECORD_BYTES), nth * RECORD_BYTES);
  }
  return kept;
}
