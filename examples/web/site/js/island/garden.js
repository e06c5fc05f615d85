// What stands on the island: a cherry tree, pines and a gate.

import { add, cross, mix, scale, unit } from "../vector.js";
import { ground } from "./land.js";
import { noise, pick, random, randomAngle, randomDirection, reseed } from "./noise.js";
import { UP, disc, rgb, rodsOf } from "./shapes.js";

/** @typedef {import("../vector.js").Vector} Vector */
/** @typedef {import("./shapes.js").Part} Part */
/** @typedef {import("./shapes.js").Rod} Rod */

function growCherry() {
  /** @type {Rod[]} */
  const limbs = [];
  /** @type {{ centre: Vector, radius: number }[]} */
  const sprays = [];

  /** @type {(from: Vector, heading: Vector, reach: number, radius: number, forks: number) => void} */
  function grow(from, heading, reach, radius, forks) {
    for (let bend = 0; bend < 3; bend++) {
      heading = unit(add(add(heading, randomDirection(), 0.28), UP, 0.04));
      const to = add(from, heading, reach / 3);
      limbs.push({ from, to, radii: [radius, radius * 0.9] });
      [from, radius] = [to, radius * 0.9];
    }
    if (forks < 2) sprays.push({ centre: add(from, randomDirection(), 0.02), radius: random(0.04, 0.08) });
    if (forks === 0) return;
    const side = unit(cross(heading, randomDirection()));
    for (let nth = 0; nth < 3; nth++) {
      const angle = (nth * 2 * Math.PI) / 3;
      const [x, y, z] = add(add(heading, side, Math.cos(angle)), cross(heading, side), Math.sin(angle));
      grow(from, unit([x, Math.max(y * 0.45 + 0.2, 0.22), z]), reach * random(0.66, 0.88), radius * 0.74, forks - 1);
    }
  }

  reseed(3);
  grow(add(ground(0, 0.2), UP, -0.03), UP, 0.3, 0.052, 4);
  return { limbs, sprays };
}

const { limbs, sprays } = growCherry();

const bark = rodsOf(4, limbs, ([x, y, z]) => mix(rgb(0x3d2a33), rgb(0x8a6558), noise([x, y / 5, z], 90)));

/** @type {Part} */
const blossom = {
  share: 30,
  area: 2.2,
  splat(size) {
    const [{ centre, radius }, outwards] = [pick(sprays), randomDirection()];
    const lumps = 0.55 + 0.8 * noise(add(centre, outwards, radius), 38);
    const out = random() < 0.04 ? random(1, 1.5) : random() ** 0.3;
    const point = add(centre, [outwards[0], outwards[1] * 0.68, outwards[2]], radius * lumps * out);
    const colour = mix(rgb(0xf76fa5), rgb(0xffe3ec), noise(centre, 6) * 0.7 + random(-0.15, 0.45));
    return { ...disc(point, outwards, colour, size, 0.85, 0.22), axis: unit(add(outwards, randomDirection())) };
  },
};

/** @type {Part} */
const petals = {
  share: 0.15,
  area: 0.008,
  splat(size) {
    const time = random();
    const blown = add(pick(sprays).centre, [-0.75 * time, -0.65 * time, -0.25 * Math.sin(3 * time)]);
    return disc(add(blown, randomDirection(), 0.1), randomDirection(), rgb(0xffc2d8), size, 0.9, 0.7);
  },
};

const PINES = [
  [-0.58, 0.2, 0.46],
  [-0.62, -0.06, 0.33],
  [-0.45, 0.47, 0.35],
  [-0.5, -0.3, 0.22],
  [0.52, 0.45, 0.3],
].map(([x, z, height]) => ({ foot: ground(x, z), height }));

/** @type {Part} */
const pines = {
  share: 7,
  area: 0.6,
  splat(size) {
    const [{ foot, height }, angle] = [pick(PINES), randomAngle()];
    const tier = Math.floor(7 * (1 - Math.sqrt(random()))) / 7;
    /** @type {Vector} */
    const outwards = [Math.cos(angle), 0, Math.sin(angle)];
    const [axis, out] = [unit(add(outwards, UP, -0.75 - tier)), Math.sqrt(random())];
    const bough = 0.7 + 0.5 * noise(add(add(foot, outwards), UP, tier * 9), 3.5);
    const point = add(add(foot, UP, height * (0.36 + tier * 0.75)), axis, height * (0.36 - 0.22 * tier) * bough * out);
    const colour = scale(mix(rgb(0x14463f), rgb(0x4f9c68), out ** 3), random(0.85, 1.2));
    return { ...disc(point, unit(add(outwards, UP)), colour, size * 0.7, 0.9, 0.15), axis, along: size * 2.2 };
  },
};

const trunks = rodsOf(
  0.3,
  PINES.map(({ foot, height }) => ({ from: foot, to: add(foot, UP, height * 0.6), radii: [height / 30, height / 60] })),
  () => rgb(0x54393a),
);

/** @type {(across: number, up: number) => Vector} */
const onGate = (across, up) => add(ground(0.52, -0.2), [across * 0.92, up, across * 0.39]);

/** @type {(half: number, up: number, curl: number, radius: number) => Rod[]} */
function beam(half, up, curl, radius) {
  /** @param {number} t */
  const at = (t) => onGate(half * t, up + curl * t * t);
  return [-1, -0.5, 0, 0.5].map((t) => ({ from: at(t), to: at(t + 0.5), radii: [radius, radius] }));
}

/** @type {Rod[]} */
const posts = [
  { from: onGate(-0.1, -0.03), to: onGate(-0.088, 0.26), radii: [0.013, 0.011] },
  { from: onGate(0.1, -0.03), to: onGate(0.088, 0.26), radii: [0.013, 0.011] },
  { from: onGate(0, 0.2), to: onGate(0, 0.26), radii: [0.007, 0.007] },
];
const beams = [...beam(0.125, 0.2, 0, 0.008), ...beam(0.14, 0.256, 0.012, 0.009)];
const gate = rodsOf(1.5, [...posts, ...beams], () => rgb(0xff4a2e));
const roof = rodsOf(0.5, beam(0.16, 0.272, 0.02, 0.009), () => rgb(0x3a3348));

export const garden = [bark, blossom, petals, pines, trunks, gate, roof];
