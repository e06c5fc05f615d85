// The clouds around the island: many faint splats, which is where the order of blending shows most.

import { add, unit } from "../vector.js";
import { noise, pick, random, randomDirection, reseed } from "./noise.js";
import { UP, disc, rgb } from "./shapes.js";

/** @typedef {import("../vector.js").Vector} Vector */

/** The angle, distance, height and size of each. */
const BANKS = [
  [0.1, 1.0, -0.55, 0.9],
  [3.35, 1.1, -0.4, 1.05],
  [2.5, 1.35, 0.2, 0.7],
  [0.3, 1.35, 0.3, 0.65],
  [1.4, 1.05, -0.5, 0.9],
  [-1.55, 0.88, -0.8, 0.6],
];

reseed(11);
const puffs = BANKS.flatMap(([angle, distance, height, size]) =>
  Array.from({ length: Math.round(45 * size) }, () => {
    const along = random(-0.55, 0.55) + random(-0.55, 0.55);
    const radius = size * (0.03 + 0.1 * (1 - Math.abs(along)) * random(0.2, 1.1));
    const [around, out] = [angle + along * size * 0.36, distance + size * random(-0.13, 0.13)];
    /** @type {Vector} */
    const centre = [out * Math.cos(around), height + radius * 0.7, out * Math.sin(around)];
    return { centre, radius };
  }),
);

/** @type {import("./shapes.js").Part} */
export const clouds = {
  share: 8,
  area: 3.6,
  splat(size) {
    const [{ centre, radius }, outwards] = [pick(puffs), randomDirection()];
    const lumps = 0.7 + 0.5 * noise(add(centre, outwards, radius), 24);
    const [x, y, z] = outwards;
    const point = add(centre, [x * 1.35, y * 0.85, z * 1.35], radius * lumps * Math.cbrt(random()));
    return { ...disc(point, unit(add(outwards, UP, 0.3)), rgb(0xfff1f4), size * 1.2, 0.075, 0.55), along: size * 1.2 };
  },
};
