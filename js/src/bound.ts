// Records a sort.

import { WgsortError } from "./error.js";
import type { Summary } from "./planner.js";

/** @internal */
export interface Ready {
  pipeline: GPUComputePipeline;
  bindGroup: GPUBindGroup;
  workgroups: number;
  leastCount: number;
  cpuCount: 0 | 1 | null;
}

const MOST = 2 ** 32 - 1;

/** A sort, or a step around one, with its buffers. When you replace one of those, bind again. */
export class BoundSort {
  readonly #summary: Summary;
  readonly #owned: GPUBuffer[];
  #dispatches: Ready[] | undefined;
  #items = MOST;
  /** A count travels as the dynamic offsets of its four bytes, so each recording keeps its own. */
  readonly #offsets = [new Uint32Array(4), new Uint32Array(4)] as const;

  /** @internal */
  constructor(summary: Summary, dispatches: Ready[], owned: GPUBuffer[]) {
    this.#summary = summary;
    this.#dispatches = dispatches;
    this.#owned = owned;
    for (const offsets of this.#offsets) offsets.fill(255 * summary.uniformSlot);
  }

  /**
   * Records it as one compute pass, or into a pass of yours, whose pipeline and bind group 0 it replaces.
   * Nothing is submitted, written to the queue or allocated.
   */
  record(into: GPUCommandEncoder | GPUComputePassEncoder): void {
    if (!this.#dispatches) throw new WgsortError("InvalidSort", "this sort was destroyed: bind its plan again");
    if (!("pushDebugGroup" in Object(into))) {
      throw new WgsortError("InvalidSort", "this records into a GPUCommandEncoder or a GPUComputePassEncoder: give it one");
    }
    const pass = "beginComputePass" in into ? into.beginComputePass({ label: "wgsort" }) : into;
    for (const { pipeline, bindGroup, workgroups, leastCount, cpuCount } of this.#dispatches) {
      if (this.#items < leastCount) continue;
      pass.setPipeline(pipeline);
      if (cpuCount === null) pass.setBindGroup(0, bindGroup);
      else pass.setBindGroup(0, bindGroup, this.#offsets[cpuCount], 0, 4);
      pass.dispatchWorkgroups(workgroups);
    }
    if (pass !== into) pass.end();
  }

  /** How many items the next recordings take, for `count: "cpu"`. It starts at the capacity, and is clamped to it. */
  setCount(items: number): void {
    this.#set(0, items, "count");
    this.#items = items;
  }

  /** The same for rows or segments, with `lineCount: "cpu"`. */
  setLineCount(lines: number): void {
    this.#set(1, lines, "lineCount");
  }

  /** Frees the scratch that binding allocated, once the work that is already submitted is done. Your buffers stay. */
  destroy(): void {
    this.#dispatches = undefined;
    for (const buffer of this.#owned.splice(0)) buffer.destroy();
  }

  #set(which: 0 | 1, count: number, option: string): void {
    if (!this.#summary.cpuCounts[which]) {
      throw new WgsortError("InvalidSort", `this count cannot be set: plan with \`${option}: "cpu"\``);
    }
    if (!Number.isInteger(count) || count < 0) {
      throw new WgsortError("InvalidSort", `a count cannot be ${count}: it must be a whole number, 0 or more`);
    }
    for (let byte = 0; byte < 4; byte++) {
      this.#offsets[which][byte] = ((Math.min(count, MOST) >>> (8 * byte)) & 255) * this.#summary.uniformSlot;
    }
  }
}
