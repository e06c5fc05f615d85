// The clouds around the island: many faint splats, which is where the order of blending shows most.

import { add, unit } from "../vector.js";
import { noise, pick, random, randomDirection, reseed } from "./noise.js";
import { UP, disc, rgb } from "./shapes.js";

/** @typedef {import("../vector.js").Vector} Vector */

/** The angle, distance, height and size of each. */
const BANKS = [
  [-0.55, 1.12, -0.45, 1],
  [3.35, 1.1, -0.4, 1.05],
  [2.3, 1.15, 0.22, 0.65],
  [0.45, 1.2, 0.36, 0.6],
  [1.4, 1.05, -0.5, 0.9],
  [-1.6, 0.85, -0.9, 0.6],
];

reseed(11);
const puffs = BANKS.flatMap(([angle, distance, height, size]) =>
  Array.from({ length: Math.round(22 * size) }, () => {
    const along = random(-1, 1);
    const radius = size * (0.035 + 0.085 * (1 - Math.abs(along)) * random(0.5, 1.2));
    const [around, out] = [angle + along * size * 0.33, distance + size * random(-0.13, 0.13)];
    /** @type {Vector} */
    const centre = [out * Math.cos(around), height + radius * 0.7, out * Math.sin(around)];
    return { centre, radius };
  }),
);

/** @type {import("./shapes.js").Part} */
export const clouds = {
  share: 8,
  area: 3,
  splat(size) {
    const [{ centre, radius }, outwards] = [pick(puffs), randomDirection()];
    const lumps = 0.7 + 0.5 * noise(add(centre, outwards, radius), 24);
    const point = add(centre, outwards, radius * lumps * Math.cbrt(random()));
    return { ...disc(point, unit(add(outwards, UP, 0.3)), rgb(0xfff1f4), size * 1.2, 0.13, 0.5), along: size * 1.2 };
  },
};
