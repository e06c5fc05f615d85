import { runOnArrays } from "./arrays.js";
import type { Compact, DispatchArgs, Gather, Merge, Operands, Order, Reduce, Scan, Scatter, Search, Sort } from "./descriptions.js";
import { describe } from "./device.js";
import { Engine } from "./engine.js";
import { WgsortError } from "./error.js";
import { OPTIONS, membersOf } from "./members.js";
import { Plan } from "./plan.js";
import type { Planner, Request } from "./planner.js";
import { type Summable, type TypedArray, keyOf } from "./typed.js";

/** The options of the one-liners. Unless `floatOrder` or `nans` is given, all NaNs are equal and greatest. */
export type ArrayOrder = Pick<Order, (typeof ORDER)[number]>;
const ORDER = ["descending", "bits", "floatOrder", "nans"] as const;

type ItemOf<T> = T extends BigUint64Array | BigInt64Array ? bigint : number;

function only<T extends object>(names: readonly string[], options?: T): T {
  const members = membersOf(options, OPTIONS);
  if ((options !== undefined && typeof options !== "object") || Object.keys(members).some((name) => !names.includes(name))) {
    throw new WgsortError("InvalidSort", `the options here are { ${names.join(", ")} }: for others, run a plan`);
  }
  return members;
}

/** By default as the array's own `sort` orders it. JavaScript cannot see a NaN's sign, so that must not count. */
function sortOf(keys: TypedArray, options?: ArrayOrder): Sort {
  const [order, key] = [only(ORDER, options), keyOf(keys)];
  if (key.startsWith("f") && order.floatOrder === undefined && order.nans === undefined) {
    order.nans = order.descending ? "first" : "last";
  }
  return { ...order, key, capacity: keys.length };
}

function indexing(items: TypedArray, indices: Uint32Array): Gather {
  keyOf(items);
  if (keyOf(indices) !== "u32") throw new WgsortError("InvalidBuffer", "indices are a Uint32Array: make one with Uint32Array.from");
  return { capacity: indices.length, length: items.length, values: (items as Uint8Array).BYTES_PER_ELEMENT };
}

function lengthBeside(keys: TypedArray, other: TypedArray): number {
  if (keyOf(keys) !== keyOf(other)) throw new WgsortError("InvalidBuffer", "the two arrays differ in type: make them agree");
  return other.length;
}

/** All of a `Sorter` but its planner, which each entry point brings. */
export abstract class BaseSorter {
  readonly #planner: Planner;
  readonly #engine: Engine;
  readonly #device: object;

  protected constructor(device: GPUDevice, planner: Planner) {
    if (typeof (Object(device) as Partial<GPUDevice>).createBuffer !== "function") {
      throw new WgsortError("Device", "a sorter needs a GPUDevice: give it what adapter.requestDevice() resolves to");
    }
    this.#planner = planner;
    this.#engine = new Engine(device);
    this.#device = describe(device);
  }

  /** Checks a sort and works out its steps. It creates nothing on the GPU. */
  plan(sort: Sort): Plan {
    return this.planRequest({ operation: "sort", description: sort });
  }

  planScan(scan: Scan): Plan {
    return this.planRequest({ operation: "scan", description: scan });
  }

  planReduce(reduce: Reduce): Plan {
    return this.planRequest({ operation: "reduce", description: reduce });
  }

  planCompact(compact: Compact): Plan {
    return this.planRequest({ operation: "compact", description: compact });
  }

  planGather(gather: Gather): Plan {
    return this.planRequest({ operation: "gather", description: gather });
  }

  planScatter(scatter: Scatter): Plan {
    return this.planRequest({ operation: "scatter", description: scatter });
  }

  planSearch(search: Search): Plan {
    return this.planRequest({ operation: "search", description: search });
  }

  planMerge(merge: Merge): Plan {
    return this.planRequest({ operation: "merge", description: merge });
  }

  planDispatchArgs(args: DispatchArgs): Plan {
    return this.planRequest({ operation: "dispatchArgs", description: args });
  }

  /** @internal */
  planRequest(request: Omit<Request, "device">): Plan {
    return new Plan(this.#planner, this.#engine, { ...request, device: this.#device });
  }

  /** Runs any plan on typed arrays of exactly the sizes that it needs. If it fails, as for too many runs, they are as they were. */
  async run(plan: Plan, arrays: Operands<TypedArray>): Promise<void> {
    if (!(plan instanceof Plan)) throw new WgsortError("InvalidSort", "this takes a plan: give it what `plan` or `planScan` returns");
    await runOnArrays(plan.onArrays(), arrays);
  }

  /** Sorts the array in place, as its own `sort` does, and resolves to it. */
  async sort<T extends TypedArray>(keys: T, order?: ArrayOrder): Promise<T> {
    await this.run(this.plan(sortOf(keys, order)), { keys });
    return keys;
  }

  /** The positions of the keys in their order, and of equal keys in their own. */
  async argsort(keys: TypedArray, order?: ArrayOrder): Promise<Uint32Array> {
    const plan = this.plan({ ...sortOf(keys, order), leaveKeys: true, indices: true });
    const indices = new Uint32Array(keys.length);
    await this.run(plan, { keys, indices });
    return indices;
  }

  /** The key that a sort would put at this place, counted from 0. */
  async nth<T extends TypedArray>(keys: T, place: number, order?: ArrayOrder): Promise<ItemOf<T>> {
    return this.#keepOne(keys, { ...sortOf(keys, order), nth: place ?? NaN });
  }

  /** The key at place ⌊q × (length − 1)⌋ of their order, for a `q` from 0 to 1. */
  async quantile<T extends TypedArray>(keys: T, q: number, order?: ArrayOrder): Promise<ItemOf<T>> {
    return this.#keepOne(keys, { ...sortOf(keys, order), quantile: q ?? NaN });
  }

  async #keepOne<T extends TypedArray>(keys: T, sort: Sort): Promise<ItemOf<T>> {
    const keysOut = new (keys.constructor as new (length: number) => T & ArrayLike<ItemOf<T>>)(1);
    await this.run(this.plan(sort), { keys, keysOut });
    return keysOut[0];
  }

  /** A new array of the item at each index. */
  async gather<T extends TypedArray>(values: T, indices: Uint32Array): Promise<T> {
    const plan = this.planGather(indexing(values, indices));
    const valuesOut = new (values.constructor as new (length: number) => T)(indices.length);
    await this.run(plan, { indices, values, valuesOut });
    return valuesOut;
  }

  /** Puts each item at its index in `valuesOut`, and resolves to that. Where an index repeats, its last item wins. */
  async scatter<T extends TypedArray>(values: T, indices: Uint32Array, valuesOut: T): Promise<T> {
    if (keyOf(values) !== keyOf(valuesOut)) throw new WgsortError("InvalidBuffer", "the values and their output differ in type: make them agree");
    await this.run(this.planScatter(indexing(valuesOut, indices)), { indices, values, valuesOut });
    return valuesOut;
  }

  /** For each query, how many of the sorted keys precede it. It rejects keys that are not sorted. */
  async search<T extends TypedArray>(keys: T, queries: T, options?: ArrayOrder & Pick<Search, "upperBound" | "matches">): Promise<Uint32Array> {
    const { upperBound, matches, ...order } = only([...ORDER, "upperBound", "matches"], options);
    const answer = { ...(upperBound ? { upperBound } : {}), ...(matches ? { matches } : {}) };
    const plan = this.planSearch({ ...sortOf(keys, order), ...answer, queries: lengthBeside(keys, queries) });
    const indices = new Uint32Array(queries.length);
    await this.run(plan, { keys, queries, indices });
    return indices;
  }

  /** A new array with the keys of both, in order. It rejects keys that are not sorted. */
  async merge<T extends TypedArray>(keys: T, otherKeys: T, order?: ArrayOrder): Promise<T> {
    const plan = this.planMerge({ ...sortOf(keys, order), otherCapacity: lengthBeside(keys, otherKeys) });
    const keysOut = new (keys.constructor as new (length: number) => T)(keys.length + otherKeys.length);
    await this.run(plan, { keys, otherKeys, keysOut });
    return keysOut;
  }

  /** Replaces each number by the sum of those before it, or with `inclusive` through it, and resolves to the array. */
  async scan<T extends Summable>(values: T, options?: Pick<Scan, "inclusive">): Promise<T> {
    await this.run(this.planScan({ ...only(["inclusive"], options), type: keyOf(values) as Scan["type"], capacity: values.length }), { values });
    return values;
  }
}
