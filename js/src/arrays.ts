// Runs a plan on typed arrays: upload, run, read back.

import type { Key, Operands } from "./descriptions.js";
import { Usage } from "./device.js";
import { WgsortError, catching, deviceError } from "./error.js";
import { type Plan, mapOperands } from "./plan.js";
import type { Need } from "./planner.js";

export type Summable = Uint32Array | Int32Array | Float32Array | BigUint64Array | BigInt64Array;
/** `Float16Array` is one too, where there is such a type. */
export type TypedArray = ArrayBufferView & { readonly length: number; readonly [Symbol.toStringTag]: string };

const KEYS: Partial<Record<string, Key>> = {
  Uint8Array: "u8", Uint8ClampedArray: "u8", Int8Array: "i8", Uint16Array: "u16", Int16Array: "i16",
  Uint32Array: "u32", Int32Array: "i32", BigUint64Array: "u64", BigInt64Array: "i64",
  Float16Array: "f16", Float32Array: "f32", Float64Array: "f64",
};

export function keyOf(array: TypedArray): Key {
  const key = KEYS[(Object(array) as TypedArray)[Symbol.toStringTag]];
  if (!key) throw new WgsortError("InvalidBuffer", "this takes a typed array: make one with Float32Array.from, say");
  return key;
}

function bytesOf({ buffer, byteOffset, byteLength }: TypedArray): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/** Bytes suit any type, and half floats may come as `Uint16Array`. */
function check(array: TypedArray, name: string, need?: Need): void {
  const given = keyOf(array);
  const refuse = (why: string): never => {
    throw new WgsortError("InvalidBuffer", `\`${name}\` ${why}`);
  };
  const { type, bytes } = need ?? refuse("was given, but the plan has no use for it: leave it out");
  const suits = !type || [type, "u8"].includes(given) || (given === "u16" && type.endsWith("f16"));
  if (!suits) refuse(`holds ${given}, and the plan has ${type} there: make them agree, or pass bytes`);
  if (array.byteLength !== bytes) refuse(`has ${array.byteLength} bytes, and the plan needs exactly ${bytes}`);
}

/** The GPU would leave everything as it was, and say nothing. */
function checkBounds({ offsets, begins, ends }: Operands<TypedArray>): void {
  const words = (array?: TypedArray): Uint32Array => new Uint32Array(array ? bytesOf(array).slice().buffer : new ArrayBuffer(0));
  const refuse = (why: string): never => {
    throw new WgsortError("InvalidBuffer", why);
  };
  words(offsets).reduce((before, offset, nth) =>
    offset < before ? refuse(`offset ${nth} falls from ${before} to ${offset}: offsets must not fall`) : offset, 0);
  const ranges = Array.from(words(begins), (begin) => ({ begin, end: begin }));
  words(ends).forEach((end, nth) => Object.assign(ranges[nth] ?? {}, { end }));
  ranges.filter(({ begin, end }) => begin !== end).sort((a, b) => a.begin - b.begin).reduce((before, { begin, end }) =>
    begin < before || end < begin ? refuse(`the range from ${begin} to ${end} falls, or overlaps another`) : end, 0);
}

/** It changes the arrays only once all their results have arrived. */
export async function runOnArrays(plan: Plan, arrays: Operands<TypedArray>): Promise<void> {
  const { device } = plan;
  mapOperands(arrays, (array, name, nth) => check(array, name, plan.need(name, nth)));
  checkBounds(arrays);
  const made: { destroy(): void }[] = [];
  const create = (bytes: number, usage: number): GPUBuffer => {
    const buffer = device.createBuffer({ label: "wgsort array", size: Math.max(Math.ceil(bytes / 4), 1) * 4, usage });
    made.push(buffer);
    return buffer;
  };
  const trips: { array: TypedArray; buffer: GPUBuffer; readback: GPUBuffer }[] = [];
  const upload = (array: TypedArray, name: string, nth: number): { buffer: GPUBuffer; size: number } => {
    const bytes = bytesOf(array);
    const buffer = create(bytes.length, Usage.STORAGE | Usage.UNIFORM | Usage.COPY_SRC | Usage.COPY_DST);
    // The queue takes only whole words.
    const whole = bytes.length - (bytes.length % 4);
    device.queue.writeBuffer(buffer, 0, bytes, 0, whole);
    if (whole < bytes.length) device.queue.writeBuffer(buffer, whole, Uint8Array.of(...bytes.subarray(whole), 0, 0, 0), 0, 4);
    if (plan.need(name, nth)?.written) trips.push({ array, buffer, readback: create(bytes.length, Usage.MAP_READ | Usage.COPY_DST) });
    return { buffer, size: bytes.length };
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
    await Promise.all(trips.map(({ readback }) => readback.mapAsync(Usage.MAP_READ))).catch((error: Error) => {
      throw deviceError(error);
    });
    for (const { array, readback } of trips) {
      bytesOf(array).set(new Uint8Array(readback.getMappedRange(), 0, array.byteLength));
    }
  } finally {
    for (const each of made) each.destroy();
  }
}
