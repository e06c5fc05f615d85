// One item of each line.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Sorter } from "wgsort";
import { openDevice } from "./dawn.js";

const sorter = await Sorter.create(await openDevice({ subgroups: false }));

test("a typed array gives its n-th item and its quantiles", async () => {
  const keys = Float32Array.from({ length: 701 }, (_, nth) => 700 - nth);
  assert.equal(await sorter.nth(keys, 7), 7);
  assert.equal(await sorter.nth(keys, 7, { descending: true }), 693);
  for (const [q, place] of [[0, 0], [0.29, 203], [1 / 7, 100], [0.5, 350], [1, 700]]) assert.equal(await sorter.quantile(keys, q), place);
  assert.equal(await sorter.nth(BigInt64Array.of(5n, -1n), 0), -1n);
});

test("a place or a quantile that no line has is refused", async () => {
  const keys = Uint32Array.of(1, 2);
  await assert.rejects(sorter.nth(keys, 2), { kind: "InvalidSort", message: /no place 2/ });
  for (const q of [-0.5, 1.5, NaN, undefined]) await assert.rejects(sorter.quantile(keys, q), { kind: "InvalidSort" });
  assert.throws(() => sorter.plan({ key: "u32", capacity: 2, nth: 0, top: 1 }), { kind: "InvalidSort", message: /do not go together/ });
});

test("an empty segment is a fault unless it is skipped", async () => {
  const medians = { key: "u32", capacity: 3, segments: 2, quantile: 0.5 };
  const arrays = { keys: Uint32Array.of(3, 1, 2), offsets: Uint32Array.of(0, 0, 3), keysOut: Uint32Array.of(9, 9) };
  await assert.rejects(sorter.run(sorter.plan(medians), arrays), { kind: "InvalidData", faults: [{ cause: "LineTooShort" }] });
  await sorter.run(sorter.plan({ ...medians, skipShortLines: true }), arrays);
  assert.deepEqual([...arrays.keysOut], [9, 2]);
});
