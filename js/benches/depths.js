// The race's input, made as the native benchmark makes its depths, and what sorting it must give.

import { readFileSync } from "node:fs";

let state = 1;
/** Lehmer's generator, so that every race has the same input. */
const uniform = () => (state = (state * 48271) % 0x7fffffff) / 0x7fffffff;
const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());

export const bellCurve = () => Float32Array.from({ length: 250_000 }, () => 5 + normal());

/** From a .npy file of f32, or a file of nothing but f32. */
export function readScene(path) {
  const file = readFileSync(path);
  const start = file.toString("latin1", 0, 6) === "\x93NUMPY" ? 10 + file.readUInt16LE(8) : 0;
  if (start > 0 && (file[6] !== 1 || !file.subarray(0, start).includes("'<f4'"))) {
    throw new Error(`${path} is not a .npy file of version 1 with little-endian f32`);
  }
  const { buffer } = new Uint8Array(file.subarray(start));
  const scene = buffer.byteLength % 4 === 0 ? new Float32Array(buffer) : [];
  if (scene.length === 0 || !scene.every(Number.isFinite)) throw new Error(`${path} is not a list of finite f32`);
  return scene;
}

/** The noise is 1% of the scene's deviation. The depths are positive, so a sort of u32 can take their bits. */
export function repeatWithNoise(scene, length) {
  const mean = (of) => scene.reduce((sum, depth) => sum + of(depth), 0) / scene.length;
  const centre = mean((depth) => depth);
  const noise = Math.sqrt(mean((depth) => (depth - centre) ** 2)) / 100;
  return new Float32Array(length).map((_, at) => Math.abs(scene[at % scene.length] + noise * normal()));
}

/** Sorts each key with its index as one number, which is stable and far faster than a comparator. */
export function sortStably(depths) {
  const bits = new Uint32Array(depths.buffer);
  const halves = new Uint32Array(2 * bits.length).map((_, at) => (at % 2 === 0 ? at / 2 : bits[at >> 1]));
  new BigUint64Array(halves.buffer).sort();
  return { order: bits.map((_, at) => halves[2 * at]), keys: bits.map((_, at) => halves[2 * at + 1]) };
}
