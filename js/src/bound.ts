// Records a sort, and reads its status.

import { WgsortError } from "./error.js";
import type { Summary } from "./planner.js";
import { type BoundNote, checkStatus } from "./status.js";

/** @internal */
export interface Ready {
  pipeline: GPUComputePipeline;
  bindGroup: GPUBindGroup;
  workgroups: number;
  cpuCount: 0 | 1 | 2 | null;
}

/** A sort, or a step around one, with its buffers. When you replace one of those, bind again. */
export class BoundSort {
  readonly #device: GPUDevice;
  readonly #summary: Summary;
  readonly #notes: BoundNote[];
  readonly #owned: GPUBuffer[];
  #dispatches: Ready[];
  #isDestroyed = false;
  /** A count travels as the dynamic offsets of its four bytes, so each recording keeps its own. */
  readonly #offsets = [new Uint32Array(4), new Uint32Array(4), new Uint32Array(4)] as const;

  /** @internal */
  constructor(device: GPUDevice, summary: Summary, dispatches: Ready[], notes: BoundNote[], owned: GPUBuffer[]) {
    this.#device = device;
    this.#summary = summary;
    this.#dispatches = dispatches;
    this.#notes = notes;
    this.#owned = owned;
    for (const offsets of this.#offsets) offsets.fill(255 * summary.uniformSlot);
  }

  /**
   * Records it as one compute pass, or into a pass of yours, whose pipeline and bind group 0 it replaces.
   * Nothing is submitted, written to the queue or allocated.
   */
  record(into: GPUCommandEncoder | GPUComputePassEncoder): void {
    this.#checkAlive();
    if (!("pushDebugGroup" in Object(into))) {
      throw new WgsortError("InvalidSort", "this records into a GPUCommandEncoder or a GPUComputePassEncoder: give it one");
    }
    const pass = "beginComputePass" in into ? into.beginComputePass({ label: "wgsort" }) : into;
    for (const { pipeline, bindGroup, workgroups, cpuCount } of this.#dispatches) {
      pass.setPipeline(pipeline);
      if (cpuCount === null) pass.setBindGroup(0, bindGroup);
      else pass.setBindGroup(0, bindGroup, this.#offsets[cpuCount], 0, 4);
      pass.dispatchWorkgroups(workgroups);
    }
    if (pass !== into) pass.end();
  }

  /** How many items the next recordings take, for `count: "cpu"`. It starts at the capacity, and more is an error. */
  setCount(items: number): void {
    this.#set(0, items, "count");
  }

  /** The same for rows or segments, with `lineCount: "cpu"`. */
  setLineCount(lines: number): void {
    this.#set(1, lines, "lineCount");
  }

  /** The same for the queries of a search or the second array of a merge, with `otherCount: "cpu"`. */
  setOtherCount(items: number): void {
    this.#set(2, items, "otherCount");
  }

  /**
   * Rejects with an `InvalidData` error if the GPU found `faults` in the latest run that was submitted: a count or an end
   * past the capacity, offsets that fall, ranges that overlap, or more runs than there is room for. It submits a small
   * copy within the call, so later runs do not change the answer.
   */
  async status(): Promise<void> {
    this.#checkAlive();
    await checkStatus(this.#device, this.#notes);
  }

  /** Frees the scratch that binding allocated, once the work that is already submitted is done. Your buffers stay. */
  destroy(): void {
    [this.#isDestroyed, this.#dispatches] = [true, []];
    for (const buffer of this.#owned.splice(0)) buffer.destroy();
  }

  #checkAlive(): void {
    if (this.#isDestroyed) throw new WgsortError("InvalidSort", "this sort was destroyed: bind its plan again");
  }

  #set(which: 0 | 1 | 2, count: number, option: string): void {
    if (!this.#summary.cpuCounts[which]) {
      throw new WgsortError("InvalidSort", `this count cannot be set: plan with \`${option}: "cpu"\``);
    }
    if (!Number.isInteger(count) || count < 0) {
      throw new WgsortError("InvalidSort", `a count cannot be ${count}: it must be a whole number, 0 or more`);
    }
    const capacity = this.#summary.capacities[which];
    if (count > capacity) {
      throw new WgsortError("InvalidSort", `the ${option.replace("C", " c")} is ${count}, and the capacity ${capacity}: plan for more`);
    }
    for (let byte = 0; byte < 4; byte++) {
      this.#offsets[which][byte] = ((count >>> (8 * byte)) & 255) * this.#summary.uniformSlot;
    }
  }
}
