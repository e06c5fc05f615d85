// Arithmetic on points, directions and colours.

/** @typedef {[number, number, number]} Vector */

/** @type {(a: Vector, b: Vector, times?: number) => Vector} */
export const add = (a, b, times = 1) => [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];

/** @type {(a: Vector, times: number) => Vector} */
export const scale = (a, times) => [a[0] * times, a[1] * times, a[2] * times];

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @type {(a: Vector) => number} */
export const length = (a) => Math.sqrt(dot(a, a));

/** @type {(a: Vector) => Vector} */
export const unit = (a) => scale(a, 1 / (length(a) || 1));

/** @type {(value: number, low?: number, high?: number) => number} */
export const clamp = (value, low = 0, high = 1) => Math.min(Math.max(value, low), high);

/** @type {(a: Vector, b: Vector, towardsB: number) => Vector} */
export const mix = (a, b, towardsB) => add(a, add(b, a, -1), clamp(towardsB));
