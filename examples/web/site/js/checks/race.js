// Races wgsort against the GPU sorts of three.js and PlayCanvas, and holds each result to a stable CPU sort.

import { messageOf } from "../page.js";
import { Trial } from "../wgsort_web.js";
import { randomKeys, time } from "./bench.js";
import { RIVALS, racersOf } from "./rivals/index.js";

/**
 * @typedef {object} Input
 * @property {string} name
 * @property {Uint32Array} keys Depths are positive, so their bits rise with them.
 * @property {Float32Array} [depths] The same memory, if it holds depths.
 */

/**
 * @typedef {object} Entry One sort, readied for one input.
 * @property {() => void} submit
 * @property {GPUQueue} queue
 * @property {() => Promise<Uint32Array>} output
 * @property {() => void} free
 */

/**
 * @typedef {object} Racer
 * @property {string} name
 * @property {"order" | "keys"} gives
 * @property {(input: Input) => Promise<Entry>} enter
 */

/** @typedef {{ input: string, racer: string, ms?: number, result: string }} Lap It has no time if it did not run. */

/**
 * A subject near the camera, and a tenth of the points in a far background, as captured scenes have.
 * @param {number} length
 */
function randomDepths(length) {
  const bell = () => Math.random() + Math.random() + Math.random();
  return Float32Array.from({ length }, () => (Math.random() < 0.9 ? 2 + bell() : 5 + 95 * Math.random() ** 2));
}

/**
 * @param {import("../wgsort_web.js").Gpu} gpu
 * @returns {Racer}
 */
function wgsort(gpu) {
  /** @param {Input} input */
  async function enter({ keys, depths }) {
    const trial = Trial.argsort(gpu, keys, depths !== undefined);
    const { queue } = gpu.device;
    return { queue, submit: () => trial.submit(1), output: () => trial.output(), free: () => trial.free() };
  }
  return { name: "wgsort", gives: "order", enter };
}

/**
 * @param {Racer} racer
 * @param {Input} input
 * @param {Record<Racer["gives"], Uint32Array>} expected
 */
async function lap({ gives, enter }, input, expected) {
  const entry = await enter(input);
  try {
    /** @param {number} repeats */
    const run = (repeats) => {
      for (let nth = 0; nth < repeats; nth++) entry.submit();
      return entry.queue.onSubmittedWorkDone();
    };
    // The first run waits for its shaders.
    await run(1);
    const output = await entry.output();
    const wrong = expected[gives].filter((word, at) => word !== output[at]).length;
    const share = Number(((100 * wrong) / input.keys.length).toPrecision(2));
    return { ms: await time(run), result: wrong === 0 ? "exact" : `${share}% misplaced` };
  } finally {
    entry.free();
  }
}

/**
 * Yields a lap for each sort on each input. A rival that cannot run says why.
 * @param {import("../wgsort_web.js").Gpu} gpu
 * @param {AbortSignal} stop Ends the wait for a rival.
 * @returns {AsyncGenerator<Lap>}
 */
export async function* race(gpu, stop) {
  const length = gpu.device.adapterInfo.isFallbackAdapter ? 2 ** 12 : 2 ** 20;
  const racers = [wgsort(gpu)];
  for (const racer of RIVALS.keys()) {
    try {
      racers.push(...(await racersOf(racer, stop)));
    } catch (error) {
      if (stop.aborted) return;
      yield { input: "", racer, result: `could not start: ${messageOf(error)}` };
    }
  }

  const depths = randomDepths(length);
  const count = length.toLocaleString("en");
  /** @type {Input[]} */
  const inputs = [
    { name: `${count} uniform keys`, keys: randomKeys(length) },
    { name: `${count} depths`, keys: new Uint32Array(depths.buffer), depths },
  ];
  for (const input of inputs) {
    const { name, keys } = input;
    const order = Uint32Array.from(keys.keys()).sort((a, b) => keys[a] - keys[b] || a - b);
    const expected = { order, keys: keys.toSorted() };
    for (const racer of racers) {
      const outcome = await lap(racer, input, expected).catch((error) => ({ result: `failed: ${messageOf(error)}` }));
      yield { input: name, racer: racer.name, ...outcome };
    }
  }
}
