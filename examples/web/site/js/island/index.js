// The opening scene. Millions of splats take seconds to generate, so a worker does it.

import { recordsFromWorker } from "../background.js";

/** @type {import("../splats/format.js").Scene} */
export const island = {
  name: "a generated island",
  bounds: { centre: [0, 0.04, 0], radius: 1.02 },
  most: 2_000_000,
  records: (count, signal) => recordsFromWorker("the island", new URL("worker.js", import.meta.url), count, signal),
};
