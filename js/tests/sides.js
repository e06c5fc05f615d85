// Searches and merges.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Sorter } from "wgsort";
import { openDevice } from "./dawn.js";

const sorter = await Sorter.create(await openDevice({ subgroups: false }));

test("typed arrays are searched and merged in one line", async () => {
  const [sorted, queries] = [Float32Array.of(1, 3, 3, NaN), Float32Array.of(3, NaN, 0)];
  assert.deepEqual(await sorter.search(sorted, queries), Uint32Array.of(1, 3, 0));
  assert.deepEqual(await sorter.search(sorted, queries, { upperBound: true }), Uint32Array.of(3, 4, 0));
  assert.deepEqual(await sorter.search(sorted, queries, { matches: true }), Uint32Array.of(2, 1, 0));
  assert.deepEqual(await sorter.merge(Int16Array.of(9, 2), Int16Array.of(5), { descending: true }), Int16Array.of(9, 5, 2));
});

test("typed arrays that are not sorted are refused", async () => {
  const [good, bad] = [Uint32Array.of(1, 2), Uint32Array.of(1, 3, 2)];
  await assert.rejects(sorter.search(bad, good), { kind: "InvalidData", message: /item 2/, faults: [{ cause: "NotSorted" }] });
  await assert.rejects(sorter.merge(good, bad), { kind: "InvalidData", faults: [{ cause: "OtherNotSorted" }] });
  await assert.rejects(sorter.search(good, Float32Array.of(1)), { kind: "InvalidBuffer" });
});
