// The floating rock, its meadow and its water.

import { add, clamp, cross, mix, scale, unit } from "../vector.js";
import { noise, pick, random, randomAngle, randomDirection } from "./noise.js";
import { UP, disc, rgb } from "./shapes.js";

/** @typedef {import("../vector.js").Vector} Vector */
/** @typedef {import("./shapes.js").Part} Part */

const WATER_LEVEL = -0.135;
/** The stream runs from the pond, towards −z, to the edge. */
const POND = { x: 0.02, z: -0.33 };

/** @param {number} angle */
const rim = (angle) => 0.72 + 0.2 * noise([Math.cos(angle), 3, Math.sin(angle)], 1.8);

/** @param {number} z */
const streamX = (z) => POND.x + 0.05 * Math.sin((z - POND.z) * 8);

/**
 * How far the nearest water is, or below zero how far the nearest bank.
 * @param {number} x
 * @param {number} z
 */
function toWater(x, z) {
  const pond = Math.hypot((x - POND.x) * 0.62, z - POND.z) - 0.15;
  return z < POND.z ? Math.min(pond, Math.abs(x - streamX(z)) - 0.06) : pond;
}

/** @type {(x: number, z: number) => Vector} */
export function ground(x, z) {
  const knoll = 0.13 * Math.exp(-5 * (x ** 2 + (z - 0.22) ** 2));
  const meadow = 0.02 + knoll + 0.045 * noise([x, 0, z], 3.5);
  return [x, WATER_LEVEL + meadow * clamp(toWater(x, z) / 0.1) ** 0.6, z];
}

/** @param {Vector} point */
const slope = ([x, y, z]) => unit([y - ground(x + 0.01, z)[1], 0.01, y - ground(x, z + 0.01)[1]]);

/** @param {boolean} wet */
function randomGround(wet) {
  for (;;) {
    const angle = randomAngle();
    const radius = rim(angle) * Math.sqrt(random());
    const [x, z] = [radius * Math.cos(angle), radius * Math.sin(angle)];
    if (toWater(x, z) < 0 === wet) return ground(x, z);
  }
}

/** @param {Vector} point */
const green = (point) => mix(rgb(0x2f7d4e), rgb(0xa5cf55), noise(point, 5) * 0.9 + random(-0.1, 0.2));

/** @type {Part} */
const turf = {
  share: 7,
  area: 2,
  splat(size) {
    const point = randomGround(false);
    const colour = mix(rgb(0xcbb693), green(point), toWater(point[0], point[2]) / 0.03);
    return disc(point, slope(point), colour, size);
  },
};

/** @type {Part} */
const grass = {
  share: 10,
  area: 0.45,
  splat(size) {
    const root = randomGround(false);
    const axis = unit(add([0.2, 1, 0], randomDirection(), 0.45));
    const height = (0.002 + 0.014 * noise(root, 11) ** 2) * clamp(toWater(root[0], root[2]) / 0.05);
    const tip = add(root, axis, height * 2 + 0.003);
    // Petals lie thickest under the tree, and flowers grow in patches.
    const fallen = 0.3 * Math.exp(-7 * (root[0] ** 2 + (root[2] - 0.15) ** 2));
    if (random() < fallen) return disc(tip, UP, rgb(0xffb9d2), size * 1.2, 1, 0.2);
    if (random() < 0.5 * (noise(root, 8) - 0.68)) {
      return disc(add(tip, axis, height), axis, rgb(pick([0xffffff, 0xffe070, 0xc7a4ff])), size * 1.5, 1, 0.4);
    }
    return { ...disc(tip, slope(root), scale(green(root), 1.1), size * 0.7), axis, along: height + size };
  },
};

/**
 * The underside, from the rim at `depth` 0 to the tip at 1.
 * @type {(angle: number, depth: number) => Vector}
 */
function cliff(angle, depth) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const radius = rim(angle) * (1 - depth) ** 0.8;
  /** @type {Vector} */
  const smooth = [radius * cos, depth * 0.25, radius * sin];
  const crags = Math.abs(noise(smooth, 5) - 0.5) * 0.5 + Math.abs(noise(smooth, 14) - 0.5) * 0.16;
  const top = ground(rim(angle) * cos, rim(angle) * sin)[1];
  const y = top + (WATER_LEVEL - top) * depth - 0.6 * depth - 1.15 * crags * clamp(depth * 3.5);
  const ledges = 0.045 * (noise([smooth[0], y * 5, smooth[2]], 5) - 0.6) * clamp(depth * 20) * (1 - depth);
  return [(radius + ledges) * cos, y, (radius + ledges) * sin];
}

/** @type {(point: Vector) => Vector} */
function stone(point) {
  const layer = noise([point[0] * 0.12, point[1], point[2] * 0.12], 30);
  return scale(mix(rgb(0x75607a), rgb(0xd9ab8a), layer), random(0.88, 1.1));
}

/** @type {Part} */
const rock = {
  share: 20,
  area: 5.5,
  splat(size) {
    const [angle, depth] = [randomAngle(), 0.995 * (1 - Math.sqrt(random()))];
    const point = cliff(angle, depth);
    const normal = unit(cross(add(cliff(angle + 0.01, depth), point, -1), add(cliff(angle, depth + 0.004), point, -1)));
    const mossy = depth < 0.1 * noise(point, 16) ** 2 + 0.008 && toWater(point[0], point[2]) > 0;
    return { ...disc(point, normal, mossy ? green(point) : stone(point), size, 0.95, 0.22), along: size * 0.6 };
  },
};

/** @type {[centre: Vector, radius: number][]} */
const BOULDERS = [
  [ground(-0.27, -0.27), 0.06],
  [ground(-0.2, -0.19), 0.035],
  [ground(0.17, -0.56), 0.04],
  [ground(-0.14, -0.68), 0.045],
  [ground(0.3, 0.55), 0.06],
  [[-0.78, -0.62, 0.1], 0.06],
  [[-0.64, -0.78, 0.2], 0.033],
  [[0.66, -0.66, -0.25], 0.05],
  [[0.3, -0.7, 0.7], 0.045],
];

/** @type {Part} */
const boulders = {
  share: 2,
  area: 0.4,
  splat(size) {
    const [[centre, radius], direction] = [pick(BOULDERS), randomDirection()];
    const point = add(centre, direction, radius * (0.6 + 0.8 * noise(add(centre, direction), 1.6)));
    return disc(point, direction, mix(stone(point), rgb(0xa9a3b5), 0.5), size, 0.95, 0.1);
  },
};

/** @type {Part} */
const water = {
  share: 2,
  area: 0.25,
  splat(size) {
    const point = randomGround(true);
    const depth = mix(rgb(0x9be8e0), rgb(0x2f8fd0), -toWater(point[0], point[2]) / 0.09);
    const ripple = 4 * (noise([point[0] * 0.35, 0, point[2]], 70) - 0.72);
    return disc(point, UP, mix(depth, rgb(0xffe6f0), ripple), size, 0.8, 0.6);
  },
};

const LIP_Z = -rim(-Math.PI / 2);

/** @type {Part} */
const waterfall = {
  share: 3,
  area: 0.12,
  splat(size) {
    const [time, side] = [random(), random(-1, 1)];
    const start = add([streamX(LIP_Z) + side * 0.058, WATER_LEVEL, LIP_Z + 0.01], randomDirection(), 0.07 * time ** 4);
    const point = add(start, [side * 0.02 * time, -0.62 * time ** 2, -0.16 * time]);
    const streak = noise([side, time * 0.25, 0], 9);
    const colour = mix(rgb(0x58b4e6), rgb(0xffffff), streak * 0.9 + time * 0.5 - 0.2);
    const drop = disc(point, UP, colour, size * (1 + time), 0.55 * streak * (1 - time ** 2) + 0.03, 0.85);
    return { ...drop, axis: unit([0, 1.6 * time, 0.16]), along: 0.004 + 0.02 * time };
  },
};

export const land = [turf, grass, rock, boulders, water, waterfall];
