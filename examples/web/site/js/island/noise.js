// Seeded randomness, so that the island is the same on every visit.

import { scale } from "../vector.js";

/** @typedef {import("../vector.js").Vector} Vector */

/**
 * Scrambles an integer into [0, 1).
 * @param {number} bits
 */
function hash(bits) {
  bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
}

let state = 0;

/** @param {number} seed */
export function reseed(seed) {
  state = seed;
}

export function random(low = 0, high = 1) {
  state = (state + 0x9e3779b9) | 0;
  return low + (high - low) * hash(state);
}

/**
 * @template T
 * @param {T[]} choices
 */
export const pick = (choices) => choices[Math.floor(random(0, choices.length))];

export const randomAngle = () => random(0, 2 * Math.PI);

/** @returns {Vector} */
export function randomDirection() {
  const [y, angle] = [random(-1, 1), randomAngle()];
  const ring = Math.sqrt(1 - y * y);
  return [ring * Math.cos(angle), y, ring * Math.sin(angle)];
}

/**
 * Smooth noise in [0, 1), with features about `1 / frequency` apart.
 * @param {Vector} point
 * @param {number} frequency
 */
export function noise(point, frequency) {
  const [x, y, z] = scale(point, frequency);
  const [i, j, k] = [Math.floor(x), Math.floor(y), Math.floor(z)];
  const [u, v, w] = [ease(x - i), ease(y - j), ease(z - k)];
  let sum = 0;
  for (let corner = 0; corner < 8; corner++) {
    const [di, dj, dk] = [corner & 1, (corner >> 1) & 1, corner >> 2];
    const weight = (di ? u : 1 - u) * (dj ? v : 1 - v) * (dk ? w : 1 - w);
    sum += weight * hash(i + di + (j + dj) * 1031 + (k + dk) * 1_048_583);
  }
  return sum;
}

/** @param {number} t */
const ease = (t) => t * t * (3 - 2 * t);
