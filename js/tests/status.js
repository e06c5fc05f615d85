// What only the GPU can find out, and the reductions and runs that must not mislead.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Sorter } from "wgsort";
import { download, openDevice, submit, upload } from "./dawn.js";

const device = await openDevice({ subgroups: false });
const sorter = await Sorter.create(device);
const u32 = (...numbers) => Uint32Array.from(numbers);
const lists = (...arrays) => arrays.map((array) => [...array]);
const record = (sort) => submit(device, (encoder) => sort.record(encoder));
const invalidData = (message, ...faults) => ({ name: "WgsortError", kind: "InvalidData", message, faults });

test("the status names each cause", async () => {
  const runs = { runKeys: u32(0, 0), runOffsets: u32(0, 0, 0), countOut: u32(0) };
  for (const [options, arrays, message, ...faults] of [
    [{ segments: 2 }, { offsets: u32(0, 3, 2) }, /must not fall/, { cause: "OffsetsFall" }],
    [{ ranges: 2 }, { begins: u32(0, 1), ends: u32(2, 4) }, /must not overlap/, { cause: "RangesOverlap" }],
    [{ segments: 2 }, { offsets: u32(0, 2, 5) }, /past the capacity, 4/, { cause: "EndPastCapacity" }],
    [{ shape: [2, 2], lineCount: "gpu" }, { lineCount: u32(3) }, /line count is 3/, { cause: "LineCountPastCapacity", needed: 3 }],
    [
      { count: "gpu", runs: 2 }, { count: u32(9), ...runs }, /count is 9.*; there are 4 runs/,
      { cause: "CountPastCapacity", needed: 9 }, { cause: "TooManyRuns", needed: 4 },
    ],
  ]) {
    const buffers = Object.entries({ keys: u32(4, 3, 2, 1), ...arrays }).map(([name, array]) => [name, upload(device, array)]);
    const sort = await sorter.plan({ key: "u32", shape: [4], ...options }).bind(Object.fromEntries(buffers));
    record(sort);
    await assert.rejects(sort.status(), invalidData(message, ...faults));
  }
});

test("the status is that of the latest run before the call", async () => {
  const [keys, count] = [upload(device, u32(3, 2, 1)), upload(device, u32(0))];
  const sort = await sorter.plan({ key: "u32", capacity: 3, count: "gpu" }).bind({ keys, count });
  const statuses = [sort.status()];
  for (const items of [4, 3]) {
    device.queue.writeBuffer(count, 0, u32(items));
    record(sort);
    statuses.push(sort.status());
  }
  sort.destroy();
  statuses.push(sort.status());
  const kinds = (await Promise.allSettled(statuses)).map(({ reason }) => reason?.kind);
  assert.deepEqual(kinds, [undefined, "InvalidData", undefined, "InvalidSort"]);
});

test("typed arrays with too little room are refused, and stay as they were", async () => {
  const [keys, runKeys, countOut] = [u32(4, 3, 2, 1), u32(9, 9), u32(9)];
  const tooMany = invalidData(/4 runs, and room for 2/, { cause: "TooManyRuns", needed: 4 });
  const byKey = sorter.planReduce({ type: "u32", capacity: 4, byKey: { key: "u32", runs: 2 } });
  await assert.rejects(sorter.run(byKey, { keys, values: u32(1, 1, 1, 1), valuesOut: u32(0, 0), runKeys, countOut }), tooMany);
  const runs = sorter.plan({ key: "u32", capacity: 4, runs: 2 });
  await assert.rejects(sorter.run(runs, { keys, runOffsets: u32(0, 0, 0), runKeys, countOut }), tooMany);
  const counted = sorter.plan({ key: "u32", capacity: 4, count: "gpu" });
  await assert.rejects(sorter.run(counted, { keys, count: u32(5) }), invalidData(/count is 5/, { cause: "CountPastCapacity", needed: 5 }));
  assert.deepEqual(lists(keys, runKeys, countOut), [[4, 3, 2, 1], [9, 9], [9]]);
});

test("a count past the capacity cannot be set", async () => {
  const keys = upload(device, u32(6, 5, 4, 3, 2, 1));
  const sort = await sorter.plan({ key: "u32", shape: [2, 3], count: "cpu", lineCount: "cpu" }).bind({ keys });
  sort.setCount(3);
  sort.setCount(2);
  assert.throws(() => sort.setCount(5), { kind: "InvalidSort", message: /count is 5, and the capacity 3/ });
  assert.throws(() => sort.setLineCount(3), { kind: "InvalidSort", message: /line count is 3, and the capacity 2/ });
  record(sort);
  await sort.status();
  assert.deepEqual(new Uint32Array(await download(device, keys)), u32(5, 6, 4, 2, 3, 1));
});

test("the offsets of runs suit segments as they are", async () => {
  const [values, runOffsets, valuesOut] = [u32(1, 2, 3, 4), new Uint32Array(5), new Uint32Array(4)];
  const runs = sorter.plan({ key: "u32", capacity: 4, values: 4, runs: 4 });
  await sorter.run(runs, { keys: u32(7, 7, 3, 3), values, runKeys: new Uint32Array(4), runOffsets, countOut: u32(0) });
  await sorter.run(sorter.planReduce({ type: "u32", capacity: 4, segments: 4 }), { values, offsets: runOffsets, valuesOut });
  assert.deepEqual(lists(runOffsets, valuesOut), [[0, 2, 4, 4, 4], [7, 3, 0, 0]]);
});

test("a NaN of either sign is the minimum and the maximum, unless NaNs are skipped", async () => {
  const values = Float32Array.of(1, 0, 3, 1, 0, 3);
  Object.assign(new Uint32Array(values.buffer), { 1: 0x7fc00000, 4: 0xffc00000 });
  for (const [find, skipNans, expected] of [["minimum", false, NaN], ["maximum", false, NaN], ["minimum", true, 1], ["maximum", true, 3], ["sum", true, 4]]) {
    const valuesOut = new Float32Array(2);
    await sorter.run(sorter.planReduce({ type: "f32", shape: [2, 3], find, skipNans }), { values, valuesOut });
    assert.deepEqual([...valuesOut], [expected, expected]);
  }
});

test("byKey groups in the order that it is given", async () => {
  for (const [order, expected] of [[{}, [[4], [1, 2, 3, 4]]], [{ floatOrder: "numpy" }, [[1], [10, 0, 0, 0]]]]) {
    const [countOut, valuesOut] = [u32(0), new Uint32Array(4)];
    const plan = sorter.planReduce({ type: "u32", capacity: 4, byKey: { key: "f32", runs: 4, ...order } });
    await sorter.run(plan, { keys: Float32Array.of(0, -0, 0, -0), values: u32(1, 2, 3, 4), runKeys: new Float32Array(4), valuesOut, countOut });
    assert.deepEqual(lists(countOut, valuesOut), expected);
  }
});
