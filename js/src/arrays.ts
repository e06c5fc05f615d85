// Runs a plan on typed arrays: upload, run, read back.

import type { Operands } from "./descriptions.js";
import { Usage, mapForReading } from "./device.js";
import { WgsortError, catching } from "./error.js";
import { OPERANDS, membersOf } from "./members.js";
import { type Plan, mapOperands } from "./plan.js";
import { type TypedArray, bytesOf, checkArrays } from "./typed.js";

/** An array that the plan writes, with the size that it had when it was uploaded. */
interface Trip {
  name: string;
  array: TypedArray;
  size: number;
  buffer: GPUBuffer;
  readback: GPUBuffer;
}

/** It changes the arrays only once all their results have arrived, with a status that has no fault. */
export async function runOnArrays(plan: Plan, given: Operands<TypedArray>): Promise<void> {
  const { device } = plan;
  const arrays = membersOf(given, OPERANDS);
  checkArrays(plan, arrays);
  const made: { destroy(): void }[] = [];
  const create = (bytes: number, usage: number): GPUBuffer => {
    const buffer = device.createBuffer({ label: "wgsort array", size: Math.max(Math.ceil(bytes / 4), 1) * 4, usage });
    made.push(buffer);
    return buffer;
  };
  const trips: Trip[] = [];
  const upload = (array: TypedArray, name: string, nth: number): { buffer: GPUBuffer; size: number } => {
    const bytes = bytesOf(array);
    const buffer = create(bytes.length, Usage.STORAGE | Usage.UNIFORM | Usage.COPY_SRC | Usage.COPY_DST);
    // The queue takes only whole words.
    const whole = bytes.length - (bytes.length % 4);
    device.queue.writeBuffer(buffer, 0, bytes, 0, whole);
    if (whole < bytes.length) device.queue.writeBuffer(buffer, whole, Uint8Array.of(...bytes.subarray(whole), 0, 0, 0), 0, 4);
    const size = bytes.length;
    if (plan.need(name, nth)?.written) trips.push({ name, array, size, buffer, readback: create(size, Usage.MAP_READ | Usage.COPY_DST) });
    return { buffer, size };
  };
  try {
    const bound = await plan.bind(await catching(device, () => mapOperands(arrays, upload)));
    made.push(bound);
    await catching(device, () => {
      const encoder = device.createCommandEncoder({ label: "wgsort" });
      bound.record(encoder);
      for (const { buffer, readback } of trips) encoder.copyBufferToBuffer(buffer, 0, readback, 0, buffer.size);
      device.queue.submit([encoder.finish()]);
    });
    const [results] = await Promise.all([Promise.all(trips.map(({ readback }) => mapForReading(readback))), bound.status()]);
    const changed = trips.find(({ array, size }) => array.byteLength !== size);
    if (changed) {
      throw new WgsortError("InvalidBuffer", `\`${changed.name}\` was detached or resized while the GPU worked: await the result first`);
    }
    trips.forEach(({ array, size }, nth) => bytesOf(array).set(new Uint8Array(results[nth], 0, size)));
  } finally {
    for (const each of made) each.destroy();
  }
}
