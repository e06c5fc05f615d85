// Packs the columns that splat-transform gives into .splat records.

import { COLOUR_AT, RECORD_BYTES, RECORD_FLOATS, ROTATION_AT } from "../format.js";

/** @typedef {import("@playcanvas/splat-transform").DataTable} DataTable */

/** The spherical harmonic of degree 0. */
const SH_0 = 0.5 / Math.sqrt(Math.PI);

/**
 * @param {DataTable} table
 * @param {string[]} names
 */
const columns = (table, ...names) => names.map((name) => table.getColumnByName(name)?.data ?? []);

/**
 * @param {DataTable} table
 * @returns {((nth: number) => number)[]} A splat's red, green and blue, from 0 to 1.
 */
function channelsOf(table) {
  if (table.hasColumn("f_dc_0")) {
    return columns(table, "f_dc_0", "f_dc_1", "f_dc_2").map((harmonic) => (nth) => 0.5 + SH_0 * harmonic[nth]);
  }
  return columns(table, "red", "green", "blue").map((channel) => {
    const full = channel instanceof Float32Array ? 1 : 255;
    return (nth) => channel[nth] / full;
  });
}

/** @param {DataTable} table */
export function recordsOf(table) {
  const position = columns(table, "x", "y", "z");
  const logScale = columns(table, "scale_0", "scale_1", "scale_2");
  const rotation = columns(table, "rot_0", "rot_1", "rot_2", "rot_3");
  const [logit] = columns(table, "opacity");
  const channels = [...channelsOf(table), (/** @type {number} */ nth) => 1 / (1 + Math.exp(-logit[nth]))];

  const bytes = new Uint8ClampedArray(table.numRows * RECORD_BYTES);
  const floats = new Float32Array(bytes.buffer);
  for (let nth = 0; nth < table.numRows; nth++) {
    for (let axis = 0; axis < 3; axis++) {
      floats[nth * RECORD_FLOATS + axis] = position[axis][nth];
      floats[nth * RECORD_FLOATS + 3 + axis] = Math.exp(logScale[axis][nth]);
    }
    const length = Math.hypot(rotation[0][nth], rotation[1][nth], rotation[2][nth], rotation[3][nth]);
    for (let part = 0; part < 4; part++) {
      const [channel, turn] = [channels[part](nth), rotation[part][nth] / length];
      bytes[nth * RECORD_BYTES + COLOUR_AT + part] = 255 * channel;
      bytes[nth * RECORD_BYTES + ROTATION_AT + part] = 128 + 128 * turn;
      // A byte cannot hold a NaN, so the position takes it, and the splat is left out.
      if (Number.isNaN(channel + turn)) floats[nth * RECORD_FLOATS] = NaN;
    }
  }
  return bytes.buffer;
}
