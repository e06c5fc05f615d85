// What the island's parts are made of. Here y points up.

import { add, cross, length, mix, unit } from "../vector.js";
import { random, randomDirection } from "./noise.js";

/** @typedef {import("../vector.js").Vector} Vector */

/**
 * A splat that is round about its axis: a disc, a ball or a needle.
 * @typedef {object} Splat
 * @property {Vector} position
 * @property {Vector} axis
 * @property {number} along Its standard deviation along the axis,
 * @property {number} across and across it.
 * @property {Vector} normal The way it faces, for the light.
 * @property {Vector} colour
 * @property {number} opacity
 * @property {number} glow The share of its colour that needs no light.
 */

/**
 * @typedef {object} Part
 * @property {number} share Of all splats, against the other parts' shares.
 * @property {number} area That its splats cover between them.
 * @property {(size: number) => Splat} splat A random one. More splats are given a smaller size.
 */

/** @type {Vector} */
export const UP = [0, 1, 0];

/** @type {(hex: number) => Vector} */
export const rgb = (hex) => [(hex >> 16) / 255, ((hex >> 8) & 255) / 255, (hex & 255) / 255];

/** @type {(position: Vector, normal: Vector, colour: Vector, size: number, opacity?: number, glow?: number) => Splat} */
export function disc(position, normal, colour, size, opacity = 0.95, glow = 0) {
  return { position, axis: normal, along: size / 4, across: size, normal, colour, opacity, glow };
}

/** @typedef {{ from: Vector, to: Vector, radii: [number, number] }} Rod */

/**
 * Tapered rods of one material.
 * @param {number} share
 * @param {Rod[]} rods
 * @param {(position: Vector) => Vector} colour
 * @returns {Part}
 */
export function rodsOf(share, rods, colour) {
  let area = 0;
  const ends = rods.map(({ from, to, radii }) => (area += Math.PI * (radii[0] + radii[1]) * length(add(to, from, -1))));
  return {
    share,
    area,
    splat(size) {
      const [spot, t] = [random(0, area), random()];
      const { from, to, radii } = rods[ends.findIndex((end) => end >= spot)];
      const axis = unit(add(to, from, -1));
      const normal = unit(cross(axis, randomDirection()));
      const position = add(mix(from, to, t), normal, radii[0] + (radii[1] - radii[0]) * t);
      return { ...disc(position, normal, colour(position), size * 0.7), axis, along: size * 1.6 };
    },
  };
}
