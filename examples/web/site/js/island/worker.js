// A worker that generates the island, as the records of a .splat file. It is sent a count.

import { COLOUR_AT, RECORD_BYTES, RECORD_FLOATS, ROTATION_AT } from "../splats/format.js";
import { unit } from "../vector.js";
import { clouds } from "./clouds.js";
import { garden } from "./garden.js";
import { land } from "./land.js";
import { lightUp } from "./light.js";
import { random, reseed } from "./noise.js";

const PARTS = [...land, ...garden, clouds];
const SHARES = PARTS.reduce((sum, part) => sum + part.share, 0);
const SHADOW_CASTERS = 60_000;

/**
 * The parts come mixed, as they would from a capture, so that only sorting brings order.
 * @param {number} count
 */
function* splats(count) {
  reseed(1);
  for (let nth = 0; nth < count; nth++) {
    let spot = random(0, SHARES);
    const part = PARTS.find(({ share }) => (spot -= share) < 0) ?? clouds;
    yield part.splat(0.85 * Math.sqrt((part.area * SHARES) / (part.share * count)));
  }
}

/** @param {number} count */
function records(count) {
  const lit = lightUp(splats(SHADOW_CASTERS));
  const bytes = new Uint8ClampedArray(count * RECORD_BYTES);
  const floats = new Float32Array(bytes.buffer);
  let nth = 0;
  for (const splat of splats(count)) {
    const { position, axis, along, across, opacity } = splat;
    // Half a turn about z makes y point down, as in a file.
    floats.set([-position[0], -position[1], position[2], across, across, along], nth * RECORD_FLOATS);
    const [red, green, blue] = lit(splat);
    bytes.set([red * 255, green * 255, blue * 255, opacity * 255], nth * RECORD_BYTES + COLOUR_AT);
    // The shortest turn from z to the axis, or to its opposite if that is nearer.
    const sign = axis[2] < 0 ? -1 : 1;
    const [w, x, y] = unit([1 + Math.abs(axis[2]), sign * axis[1], -sign * axis[0]]);
    bytes.set([128 + 128 * w, 128 + 128 * x, 128 + 128 * y, 128], nth * RECORD_BYTES + ROTATION_AT);
    nth++;
  }
  return bytes.buffer;
}

onmessage = ({ data: count }) => {
  const buffer = records(count);
  postMessage(buffer, { transfer: [buffer] });
};
