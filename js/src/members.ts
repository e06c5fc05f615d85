// Reads a caller's objects of options and operands, whatever made them.

import type { Compact, DispatchArgs, FurtherKey, Merge, Operands, Reduce, Scan, Scatter, Search, Sort } from "./descriptions.js";

/** It compiles only if the list has every name of the type. */
const allOf = <Name>() => <const List extends readonly Name[]>(names: List & ([Name] extends [List[number]] ? unknown : never)): List => names;

type NamesOf<T> = T extends unknown ? keyof T : never;

export const OPTIONS = allOf<NamesOf<Sort | FurtherKey | NonNullable<Sort["records"]> | Scan | Reduce | Compact | Scatter | Search | Merge | DispatchArgs>>()([
  "key", "descending", "bits", "floatOrder", "nans", "nulls", "validityOffset", "stringWidth", "field", "capacity", "shape",
  "rowPitch", "segments", "count", "lineCount", "axis", "ranges", "lengths", "values", "indices", "outputs", "denseOutputs",
  "cull", "strings",
  "nth", "quantile", "skipShortLines",
  "leaveKeys", "records", "size", "offset", "thenBy", "top", "keyTable", "runs", "alreadySorted", "keyFunction", "comparison",
  "runsBy", "runNumbers", "length", "rows", "uniqueIndices",
  "queries", "upperBound", "matches", "otherCapacity", "otherCount", "checkOrder", "countOut",
  "algorithm", "unstable", "type", "inclusive", "totals", "find", "skipNans", "byKey", "flag", "atMost", "perWorkgroup",
]);

export const OPERANDS = allOf<keyof Operands<unknown>>()([
  "keys", "thenBy", "keysOut", "values", "valuesOut", "indices", "offsets", "begins", "ends", "lengths", "validity", "validityOut",
  "runNumbers",
  "storage", "survivors", "stringBytes",
  "queries", "queryOffsets", "otherKeys", "otherValues", "otherValidity", "otherCount",
  "count", "lineCount", "flags", "totals", "countOut", "keyTable", "runKeys", "runOffsets", "dispatchArgs", "uniform", "scratch",
]);

/**
 * A plain copy, for which each member is read once. It has all that are enumerable, inherited ones too, so that a
 * misspelt one can be refused. Of the others, such as the getters of a class, it has those with a `known` name.
 */
export function membersOf<T extends object>(given: T | undefined, known: readonly string[]): T {
  const object = Object(given) as Record<string, unknown>;
  const names = new Set<string>();
  for (const name in object) names.add(name);
  for (const name of known) if (name in object) names.add(name);
  return Object.fromEntries(Array.from(names, (name) => [name, object[name]])) as T;
}
