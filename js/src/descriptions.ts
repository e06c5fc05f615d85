// What a caller describes. `cargo doc` has the full contract of each option, under its name in snake case.

export type Key =
  | "bool" | "u8" | "i8" | "u16" | "i16" | "u32" | "i32" | "u64" | "i64"
  | "f8e4m3" | "f8e5m2" | "f16" | "bf16" | "f32" | "f64";

/** Who says how many take part: `setCount` and `setLineCount`, or a `u32` in a buffer. */
export type Counter = "cpu" | "gpu";

export type OneOrMore<T> = T | readonly T[];

/** How one key compares. */
export interface Order {
  key: Key;
  /** Equal keys still keep their order. */
  descending?: boolean;
  /** Compares only the bits from the first up to the second, of the key's order-preserving unsigned form. */
  bits?: readonly [number, number];
  /** By default −NaN, −∞, …, −0, +0, …, +∞, +NaN. In NumPy's order the zeros are equal, and all NaNs greatest. */
  floatOrder?: "total" | "numpy";
  /** Puts all NaNs there, whatever the direction. */
  nans?: "first" | "last";
  /** Puts nulls there. The key has a `validity` bitmap, as in Arrow. */
  nulls?: "first" | "last";
  /** The first item's bit in that bitmap. */
  validityOffset?: number;
  /** Each key is a string of so many bytes, and `key` is `"u8"`. */
  stringWidth?: number;
  /**
   * The keys are strings of any length, in `stringBytes` of this size, and `key` is `"u8"`. The keys' own array has their `u32`
   * offsets, which are one more, as in Arrow. It needs `leaveKeys`.
   */
  strings?: number;
}

export interface FurtherKey extends Order {
  /** Its byte offset in the records. Without it, the key has a `thenBy` buffer of its own. */
  field?: number;
}

/** One array, or a tensor in row-major order. */
export type Size = { capacity: number; shape?: never } | { shape: readonly number[]; capacity?: never };

export interface Lines {
  /** The items from one row's start to the next. */
  rowPitch?: number;
  /** So many segments of one array, between `offsets` that are one more. */
  segments?: number;
  /** The items of each line. Items past the count are untouched. One in a buffer is clamped to the capacity, which `status` shows. */
  count?: Counter;
  /** The rows or segments. */
  lineCount?: Counter;
}

export interface SortOptions extends Order, Lines {
  /** The last by default. Negative ones count from the end. */
  axis?: number;
  /** So many segments, each from one of `begins` up to one of `ends`, in any order and with gaps. */
  ranges?: number;
  /** Each row has its length in `lengths`. */
  lengths?: boolean;
  /** The bytes of one value, for each buffer of values that moves with the keys. */
  values?: OneOrMore<number>;
  /** Also writes, as `u32`, the position that each key came from. */
  indices?: boolean;
  /** Writes to `keysOut` and `valuesOut`, and leaves the inputs intact. */
  outputs?: boolean;
  /** The same, with no gaps between the rows. */
  denseOutputs?: boolean;
  /** Only reads the keys. */
  leaveKeys?: boolean;
  /** The keys lie at this byte of records, which move whole. */
  records?: { size: number; offset?: number };
  /** Breaks ties. */
  thenBy?: OneOrMore<FurtherKey>;
  /** Keeps only so many of each line, in outputs. */
  top?: number;
  /** Keeps only the item at this place of each sorted line, counted from 0, in outputs. */
  nth?: number;
  /** The same at place ⌊quantile × (length − 1)⌋ of each line's own length. The lower median is 0.5. */
  quantile?: number;
  /** With `nth` or `quantile`, a line that lacks the item is no fault. Its outputs are untouched either way. */
  skipShortLines?: boolean;
  /** Also writes where each key below this bound starts, and then where the last ends. */
  keyTable?: number;
  /** Also lists up to so many runs of equal keys: `runKeys`, `runOffsets` and `countOut`. Past the last run, each offset is the count. */
  runs?: number;
  /** The runs go by only the first so many keys, and only those have `runKeys`. */
  runsBy?: number;
  /** Also writes to `runNumbers` the number of each sorted item's run. */
  runNumbers?: boolean;
  /** Nothing moves, and only the table or the runs are written. */
  alreadySorted?: boolean;
  /** WGSL that defines `fn key(record: T) -> K`. It needs the `Sorter` of `wgsort/wgsl`. */
  keyFunction?: string;
  /**
   * Sorts only the items for which that WGSL's `fn keep(record: T) -> bool` is true, and writes their number to `survivors`.
   * It is for one array, and implies `outputs`.
   */
  cull?: boolean;
  /** WGSL that defines `fn less(a: T, b: T) -> bool`. It needs the `Sorter` of `wgsort/wgsl`. */
  comparison?: string;
  algorithm?: "auto" | "radix" | "bitonic";
  /** Lets equal keys come out in any order. */
  unstable?: boolean;
}

/** With no other option it sorts keys alone, ascending, stably and in place. */
export type Sort = SortOptions & Size;

/** The sum of the `values` before each, in place. Integers wrap. Floats round alike in every run on one device. */
export type Scan = Lines & Size & {
  type: "u32" | "i32" | "u64" | "i64" | "f32";
  /** Includes each number in its own sum. */
  inclusive?: boolean;
  /** Also writes each line's sum to `totals`. */
  totals?: boolean;
  /** Writes to `valuesOut`. */
  outputs?: boolean;
};

/** One result in `valuesOut` for each line of `values`, or with `byKey` for each run. */
export type Reduce = Lines & Size & {
  type: "u32" | "i32" | "u64" | "i64" | "f32" | "f64";
  /** The sum by default, which `"f64"` does not have. Any NaN makes a minimum or a maximum NaN. */
  find?: "sum" | "minimum" | "maximum";
  /** Leaves NaNs out. Where all numbers are NaNs, the sum is 0, and the minimum or maximum is NaN. */
  skipNans?: boolean;
  /**
   * Takes each run of equal `keys`, for up to so many runs. Their first keys go to `runKeys`, and their number to
   * `countOut`. Keys are equal if their bits are, or else in the order that is given, which should be their sort's.
   */
  byKey?: Pick<Order, "descending" | "bits" | "floatOrder" | "nans"> & { key: "u32" | "i32" | "f32" | "u64" | "i64" | "f64"; runs: number };
};

/** Keeps the items whose `flags` are not zero, in their order, and writes their number to `countOut`. */
export interface Compact {
  flag: "bool" | "u8" | "i8" | "u16" | "i16" | "u32" | "i32";
  capacity: number;
  /** The bytes of one value, for each buffer of values. */
  values?: OneOrMore<number>;
  indices?: boolean;
  outputs?: boolean;
  /** The outputs have room for only so many. */
  atMost?: number;
  /** Also writes to `totals` how many flags are set, with room or not. */
  totals?: boolean;
  count?: Counter;
}

/** `valuesOut[i] = values[indices[i]]`. An index out of range moves nothing, and shows in the status. */
export interface Gather {
  /** The `u32` indices. */
  capacity: number;
  /** The items that they point into. */
  length: number;
  /** So many rows, each with `capacity` indices into its own `length` items. */
  rows?: number;
  /** The bytes of one value, for each buffer of values. */
  values: OneOrMore<number>;
  /** The indices of each row. */
  count?: Counter;
}

/** `valuesOut[indices[i]] = values[i]`. Where an index repeats, its last item wins. */
export interface Scatter extends Gather {
  /** No index repeats in its row, which is faster. If one does, its item of the output may get any bytes. */
  uniqueIndices?: boolean;
}

/** What a search and a merge add to the sort that describes their sorted `keys`. */
export interface Sides {
  /** The queries of each line, or the items of the second array. */
  otherCount?: Counter;
  /** Also shows in the `status` if the keys are not sorted. Typed arrays are always checked. */
  checkOrder?: boolean;
}

/** Writes to `indices` how many keys of its line precede each of the `queries`, which have the keys' form. */
export type Search = Sort & Sides & {
  /** In each line of a tensor, or in all segments together, between `queryOffsets`. */
  queries: number;
  /** Also counts the keys that equal the query. */
  upperBound?: boolean;
  /** Counts only those. */
  matches?: boolean;
};

/** Merges `keys` and `otherKeys` into the sort's outputs, the former first on ties. The indices of the latter start at `capacity`. */
export type Merge = Sort & Sides & {
  otherCapacity: number;
  /** Also writes the number of merged items to `countOut`. */
  countOut?: boolean;
};

/** Turns a `count` into the `dispatchArgs` of an indirect dispatch. Past 65,535 workgroups it adds rows. */
export interface DispatchArgs {
  capacity: number;
  perWorkgroup: number;
}

/** A buffer with `STORAGE` usage, or a part of one, in bytes. */
export type Slice = GPUBuffer | { buffer: GPUBuffer; offset?: number; size?: number };

/** What an operation reads and writes. Its description says which it needs. */
export interface Operands<T> {
  keys?: T;
  thenBy?: OneOrMore<T>;
  keysOut?: OneOrMore<T>;
  values?: OneOrMore<T>;
  valuesOut?: OneOrMore<T>;
  indices?: T;
  offsets?: T;
  begins?: T;
  ends?: T;
  lengths?: T;
  validity?: OneOrMore<T>;
  validityOut?: OneOrMore<T>;
  count?: T;
  lineCount?: T;
  flags?: T;
  totals?: T;
  countOut?: T;
  keyTable?: T;
  runKeys?: OneOrMore<T>;
  runOffsets?: T;
  runNumbers?: T;
  /** One more for each of `thenBy`, as with `otherKeys`. */
  queries?: OneOrMore<T>;
  queryOffsets?: T;
  otherKeys?: OneOrMore<T>;
  otherValues?: OneOrMore<T>;
  otherValidity?: OneOrMore<T>;
  otherCount?: T;
  dispatchArgs?: T;
  /** The `var<uniform>` of custom WGSL, in a buffer of its own with `UNIFORM` usage. */
  uniform?: T;
  /** Each `var<storage>` of custom WGSL, in its order: at an offset that suits a binding, in a buffer with no other kind of operand. */
  storage?: OneOrMore<T>;
  survivors?: T;
  stringBytes?: OneOrMore<T>;
  /** At least `scratchSize` bytes, which any number of operations may share. Without it, binding allocates its own. */
  scratch?: T;
}

export type Buffers = Operands<Slice>;
