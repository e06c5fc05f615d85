// What both entry points export beside their `Sorter`.

export type { Summable, TypedArray } from "./typed.js";
export type { BoundSort } from "./bound.js";
export type * from "./descriptions.js";
export { accelerate } from "./device.js";
export { type ErrorKind, type Fault, WgsortError } from "./error.js";
export type { Plan } from "./plan.js";
export type { ArrayOrder } from "./sorter.js";
