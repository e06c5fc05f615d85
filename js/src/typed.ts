// Typed arrays, and whether they suit a plan. `src/api/slices.rs` has the same rules.

import type { Key, Operands } from "./descriptions.js";
import { WgsortError } from "./error.js";
import { type Plan, mapOperands } from "./plan.js";
import type { Need, Summary } from "./planner.js";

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

export function bytesOf({ buffer, byteOffset, byteLength }: TypedArray): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/** Node 20 has no `detached`. Such a buffer allows no view, not even an empty one. */
function isDetached(array: TypedArray): boolean {
  try {
    bytesOf(array);
    return false;
  } catch {
    return true;
  }
}

function refuse(why: string): never {
  throw new WgsortError("InvalidBuffer", why);
}

interface Given {
  name: string;
  array: TypedArray;
  need: Need;
}

export function checkArrays(plan: Plan, arrays: Operands<TypedArray>): void {
  if (plan.summary.cpuCounts.includes(true)) {
    throw new WgsortError("InvalidSort", 'typed arrays have no count to set: plan without "cpu", or bind buffers');
  }
  const given: Given[] = [];
  mapOperands(arrays, (array, name, nth) => given.push({
    name,
    array,
    need: plan.need(name, nth) ?? refuse(`\`${name}\` was given, but the plan has no use for it: leave it out`),
  }));
  given.forEach(checkTypeAndSize);
  checkOverlaps(given);
  checkBounds(given, plan.summary);
}

/** Bytes suit any type, and half floats may come as `Uint16Array`. */
function checkTypeAndSize({ name, array, need: { type, bytes, paddedBytes } }: Given): void {
  const given = keyOf(array);
  if (isDetached(array)) refuse(`\`${name}\` is detached: its buffer was transferred, or is of a WebAssembly memory that has grown`);
  const suits = !type || [type, "u8"].includes(given) || (given === "u16" && type.endsWith("f16"));
  if (!suits) refuse(`\`${name}\` holds ${given}, and the plan has ${type} there: make them agree, or pass bytes`);
  if (array.byteLength !== bytes && array.byteLength !== (paddedBytes ?? Math.max(array.byteLength, bytes))) {
    refuse(`\`${name}\` has ${array.byteLength} bytes, and the plan needs ${paddedBytes === null ? "at least" : "exactly"} ${bytes}`);
  }
}

function checkOverlaps(given: Given[]): void {
  const end = (array: TypedArray): number => array.byteOffset + array.byteLength;
  const overlap = (a: TypedArray, b: TypedArray): boolean =>
    a.buffer === b.buffer && Math.max(a.byteOffset, b.byteOffset) < Math.min(end(a), end(b));
  for (const written of given.filter(({ need }) => need.written)) {
    const other = given.find((other) => other !== written && overlap(other.array, written.array));
    if (other) refuse(`\`${written.name}\` is written, and overlaps \`${other.name}\`: give each its own memory`);
  }
}

/** The status would show these too, but not which of them is wrong. */
function checkBounds(given: Given[], { items, rowLength }: Summary): void {
  const wordsUpTo = (most: number, name: string): Uint32Array => {
    const array = given.find((each) => each.name === name)?.array;
    const words = new Uint32Array(array ? bytesOf(array).slice().buffer : new ArrayBuffer(0));
    const nth = words.findIndex((word) => word > most);
    return nth < 0 ? words : refuse(`\`${name}\` has ${words[nth]} at index ${nth}, and there are only ${most} items`);
  };
  wordsUpTo(rowLength, "lengths");
  wordsUpTo(items, "offsets").reduce((before, offset, nth) =>
    offset < before ? refuse(`offset ${nth} falls from ${before} to ${offset}: offsets must not fall`) : offset, 0);
  const ranges = Array.from(wordsUpTo(items, "begins"), (begin) => ({ begin, end: begin }));
  wordsUpTo(items, "ends").forEach((end, nth) => Object.assign(ranges[nth] ?? {}, { end }));
  ranges.filter(({ begin, end }) => begin !== end).sort((a, b) => a.begin - b.begin).reduce((before, { begin, end }) =>
    begin < before || end < begin ? refuse(`the range from ${begin} to ${end} falls, or overlaps another`) : end, 0);
}
