// Bakes an evening sun and a soft sky into the splats' colours, with shadows.

import { add, clamp, dot, mix, unit } from "../vector.js";

/** @typedef {import("../vector.js").Vector} Vector */
/** @typedef {import("./shapes.js").Splat} Splat */

const SUN = unit([0.62, 0.58, -0.55]);
/** @type {Vector[]} */
const [SUNLIGHT, SKYLIGHT, HORIZON] = [
  [0.86, 0.68, 0.44],
  [0.42, 0.46, 0.66],
  [0.66, 0.44, 0.5],
];

/** Shadows are worked out on a grid of this many cells a side, around the origin. */
const CELLS = 96;
const CELL = 3 / CELLS;
const LAYER = CELLS * CELLS;

/** @param {number} coordinate */
const toGrid = (coordinate) => clamp(coordinate / CELL + CELLS / 2, 0, CELLS - 1.001);

/**
 * Interpolates within one level of a grid.
 * @type {(grid: Float32Array, x: number, level: number, z: number) => number}
 */
function inLayer(grid, x, level, z) {
  if (x < 0 || z < 0 || x >= CELLS - 1 || z >= CELLS - 1) return 0;
  const [at, u, w] = [level * LAYER + Math.floor(z) * CELLS + Math.floor(x), x % 1, z % 1];
  return (grid[at] * (1 - u) + grid[at + 1] * u) * (1 - w) + (grid[at + CELLS] * (1 - u) + grid[at + CELLS + 1] * u) * w;
}

/** @type {(grid: Float32Array, point: Vector) => number} */
function sample(grid, point) {
  const [x, y, z] = [toGrid(point[0]), toGrid(point[1]), toGrid(point[2])];
  const level = Math.floor(y);
  return inLayer(grid, x, level, z) * (1 - (y % 1)) + inLayer(grid, x, level + 1, z) * (y % 1);
}

/**
 * The share of light from above that never reaches each cell, level by level from the top.
 * @param {Float32Array} density
 * @param {[number, number][]} rays Each is the step sideways towards the light, for one level up.
 */
function castShadow(density, rays) {
  const shadow = new Float32Array(density.length);
  for (let at = density.length - LAYER - 1; at >= 0; at--) {
    const [x, level, z] = [at % CELLS, Math.floor(at / LAYER), Math.floor(at / CELLS) % CELLS];
    let above = 0;
    for (const ray of rays) above += inLayer(shadow, x + ray[0], level + 1, z + ray[1]) / rays.length;
    shadow[at] = density[at] > 0 ? 1 - (1 - above) * Math.exp(-density[at]) : above;
  }
  return shadow;
}

/**
 * @param {Iterable<Splat>} blockers Enough splats to stand for the whole scene.
 * @returns {(splat: Splat) => Vector} A splat's colour in the light.
 */
export function lightUp(blockers) {
  const density = new Float32Array(CELLS * LAYER);
  for (const { position, along, across, opacity, glow } of blockers) {
    const [x, y, z] = position.map((coordinate) => Math.round(toGrid(coordinate)));
    density[y * LAYER + z * CELLS + x] += (1.5 * opacity * (1 - glow) * across * Math.max(along, across)) / CELL ** 2;
  }
  const fromSun = castShadow(density, [[SUN[0] / SUN[1], SUN[2] / SUN[1]]]);
  const fromSky = castShadow(density, [[2, 0], [-2, 0], [0, 2], [0, -2]]);

  return ({ position, normal, colour, glow }) => {
    // A little way off the surface, or it would shade itself.
    const outside = add(position, normal, CELL * 1.3);
    const sun = clamp(0.25 + 0.9 * dot(normal, SUN)) * (1 - sample(fromSun, add(outside, SUN, CELL)));
    const sky = 1 - 0.6 * sample(fromSky, outside);
    const around = add([0, 0, 0], mix(HORIZON, SKYLIGHT, 0.6 + 0.6 * normal[1]), sky);
    const light = mix(add(around, SUNLIGHT, sun), [1, 1, 1], glow);
    return [colour[0] * light[0], colour[1] * light[1], colour[2] * light[2]];
  };
}
