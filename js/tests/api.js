// The package as a program uses it, and misuses it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Sorter, WgsortError, accelerate } from "wgsort";
import { Sorter as WgslSorter } from "wgsort/wgsl";
import { Planner } from "../dist/planner.js";
import { download, openDevice, submit, upload } from "./dawn.js";

const device = await openDevice({ subgroups: false });
const sorter = await Sorter.create(device);
const words = async (buffer) => [...new Uint32Array(await download(device, buffer))];

const refusal = (kind, pattern) => (error) => {
  assert(error instanceof WgsortError && error.kind === kind, String(error));
  assert.match(error.message, pattern);
  assert.doesNotMatch(error.message, /::|[a-z]_[a-z]/);
  return true;
};

test("each typed array sorts in one line, as JavaScript sorts it", async () => {
  const numbers = [Uint8Array, Int8Array, Uint16Array, Int16Array, Uint32Array, Int32Array, Float32Array, Float64Array];
  for (const Type of [...numbers, BigUint64Array, BigInt64Array]) {
    for (const length of [0, 1, 3001]) {
      const draw = (_, nth) => (numbers.includes(Type) ? Number : BigInt)(((nth * 7919) % 1009) - 500);
      // Within a larger buffer, whose ends must stay.
      const whole = Type.from({ length: length + 2 }, draw);
      const expected = whole.slice();
      expected.subarray(1, -1).sort();
      await sorter.sort(whole.subarray(1, -1));
      assert.deepEqual(whole, expected);
    }
  }
  assert.deepEqual(await sorter.argsort(Float32Array.of(1, NaN, 3, 1), { descending: true, nans: "last" }), Uint32Array.of(2, 0, 3, 1));
  assert.deepEqual(await sorter.scan(Int32Array.of(3, -1, 4), { inclusive: true }), Int32Array.of(3, 2, 6));
});

test("any plan runs on typed arrays", async () => {
  const arrays = { flags: Uint8Array.of(0, 1, 1), values: [Uint8Array.of(5, 6, 7), Float32Array.of(1, 2, 3)], countOut: Uint32Array.of(9) };
  await sorter.run(sorter.planCompact({ flag: "bool", capacity: 3, values: [1, 4] }), arrays);
  assert.deepEqual([...arrays.values, arrays.countOut].map((array) => [...array]), [[6, 7, 7], [2, 3, 3], [2]]);
});

test("recording calls no wasm and creates nothing, and each recording keeps its count", async (context) => {
  const keys = upload(device, Uint32Array.of(4, 3, 2, 1));
  const indices = upload(device, Uint32Array.of(9, 9, 9, 9));
  const description = { key: "u32", capacity: 4, count: "cpu", indices: true };
  const plan = sorter.plan(description);
  description.descending = true;
  await plan.compile();
  const creators = ["createBuffer", "createBindGroup", "createComputePipelineAsync"];
  const spies = [...creators.map((name) => context.mock.method(device, name)), context.mock.method(Planner.prototype, "call")];
  const sort = await plan.bind({ keys, indices });
  const calls = () => spies.map((spy) => spy.mock.callCount());
  const afterBinding = calls();
  assert.deepEqual(afterBinding.map(Boolean), [true, true, false, true]);

  submit(device, (encoder) => {
    sort.setCount(3);
    sort.record(encoder);
    const pass = encoder.beginComputePass();
    sort.setCount(2);
    sort.record(pass);
    pass.end();
  });
  assert.deepEqual(calls(), afterBinding);
  assert.deepEqual([await words(keys), await words(indices)], [[2, 3, 4, 1], [0, 1, 0, 9]]);
});

test("destroy frees all that binding created, and nothing else", async (context) => {
  const keys = upload(device, new Uint32Array(50_000));
  const creating = context.mock.method(device, "createBuffer");
  const sort = await sorter.plan({ key: "u32", capacity: 50_000 }).bind({ keys });
  const destroying = creating.mock.calls.map(({ result }) => context.mock.method(result, "destroy"));
  sort.destroy();
  assert(destroying.length > 0 && destroying.every((spy) => spy.mock.callCount() === 1));
  assert.equal((await words(keys)).length, 50_000);
  assert.throws(() => sort.record(device.createCommandEncoder()), refusal("InvalidSort", /destroyed/));
});

test("accelerate adds to a descriptor", () => {
  const adapter = { features: new Set(["subgroups"]), limits: { maxBufferSize: 5 } };
  const asked = accelerate(adapter, { label: "own", requiredFeatures: ["shader-f16"], requiredLimits: { maxBindGroups: 5 } });
  assert.deepEqual([asked.label, ...asked.requiredFeatures], ["own", "shader-f16", "subgroups"]);
  assert.deepEqual([asked.requiredLimits.maxBufferSize, asked.requiredLimits.maxBindGroups], [5, 5]);
});

test("a bad description names its cause", async () => {
  const nine = { key: "u32", capacity: 9 };
  for (const [description, pattern, kind = "InvalidSort"] of [
    [undefined, /must be an object/],
    [{ key: "float", capacity: 9 }, /`key` cannot be "float".* f32 /],
    [{ key: "u32" }, /`capacity` is missing/],
    [{ ...nine, capacity: -1 }, /whole number/],
    [{ ...nine, capacity: 9n }, /BigInt/],
    [{ ...nine, top: NaN }, /`top` is NaN/],
    [{ ...nine, comparison: (a, b) => b - a }, /`comparison` is a function/],
    [{ ...nine, decending: true }, /`decending` is not an option/],
    [{ ...nine, thenBy: { key: "u8", top: 1 } }, /`top` is not an option/],
    [{ ...nine, count: "GPU" }, /one of cpu gpu/],
    [{ ...nine, bits: [0, 33] }, /0\.\.33/],
    [{ ...nine, leaveKeys: true }, /add `indices` or `values`/],
    [{ ...nine, keyFunction: "" }, /"wgsort\/wgsl"/],
    [{ ...nine, capacity: 2 ** 40 }, /maxStorageBufferBindingSize.*`accelerate`/, "Limit"],
  ]) {
    assert.throws(() => sorter.plan(description), refusal(kind, pattern));
  }
  const withWgsl = await WgslSorter.create(device);
  assert.throws(() => withWgsl.plan({ ...nine, keyFunction: "fn key(a: u32) -> u32 { return `max_x; }" }), /`max_x/);
  await assert.rejects(Sorter.create(Promise.resolve(device)), refusal("Device", /GPUDevice/));
  await assert.rejects(sorter.sort([3, 1]), refusal("InvalidBuffer", /typed array/));
  const two = Uint32Array.of(2, 1);
  await assert.rejects(sorter.sort(two, (a, b) => b - a), refusal("InvalidSort", /descending/));
  await assert.rejects(sorter.argsort(two, { top: 1 }), refusal("InvalidSort", /run a plan/));
  const plan = sorter.plan({ key: "u32", capacity: 2, indices: true });
  await assert.rejects(sorter.run(plan, { keys: two, indices: new Float32Array(2) }), refusal("InvalidBuffer", /holds f32/));
  await assert.rejects(sorter.run(plan, { keys: two, indices: new Uint32Array(3) }), refusal("InvalidBuffer", /exactly 8/));
  const [keys, words] = [Uint32Array.of(4, 3, 2, 1), (...numbers) => Uint32Array.from(numbers)];
  const [segments, ranges] = [{ segments: 2 }, { ranges: 2 }].map((lines) => sorter.plan({ key: "u32", capacity: 4, ...lines }));
  await assert.rejects(sorter.run(segments, { keys, offsets: words(0, 3, 2) }), refusal("InvalidBuffer", /2 falls from 3/));
  await assert.rejects(sorter.run(ranges, { keys, begins: words(2, 0), ends: words(4, 3) }), refusal("InvalidBuffer", /2 to 4/));
  await sorter.run(ranges, { keys, begins: words(2, 0), ends: words(4, 2) });
  assert.deepEqual([...keys], [3, 4, 1, 2]);
});

test("bad buffers are refused before WebGPU sees them", async () => {
  const buffer = (size, usage = 128, mappedAtCreation = false) => device.createBuffer({ size, usage, mappedAtCreation });
  const [keys, count] = [buffer(40), buffer(4)];
  const plan = sorter.plan({ key: "u32", capacity: 9, count: "gpu" });
  device.pushErrorScope("validation");
  for (const [buffers, pattern] of [
    [{ keys }, /`count` is missing.*`count: "gpu"`/],
    [{ keys, count, keysOut: buffer(40) }, /`keysOut` was given/],
    [undefined, /`keys` is missing/],
    [{ keys: [null], count }, /must be a GPUBuffer/],
    [{ keys, count: { buffer: count, byteOffset: 4 } }, /offset, size/],
    [{ keys, count, kyes: keys }, /called `kyes`/],
    [{ keys: buffer(32), count }, /too small/],
    [{ keys: buffer(40, 8), count }, /GPUBufferUsage\.STORAGE/],
    [{ keys: buffer(40, 128, true), count }, /is mapped/],
    [{ keys: new Uint32Array(9), count }, /must be a GPUBuffer/],
    [{ keys: { buffer: keys, offset: 2 }, count }, /multiple of 4/],
    [{ keys: { buffer: keys, offset: 8, size: 36 }, count }, /within its buffer/],
    [{ keys, count: { buffer: keys, offset: 32 } }, /overlaps/],
  ]) {
    await assert.rejects(plan.bind(buffers), refusal("InvalidBuffer", pattern));
  }
  const sort = await plan.bind({ keys, count });
  assert.throws(() => sort.setCount(1), refusal("InvalidSort", /count: "cpu"/));
  assert.equal(await device.popErrorScope(), null);
});

test("a lost device leaves the array as it was", async () => {
  const other = await openDevice({ subgroups: false });
  const [lost, keys] = [await Sorter.create(other), Uint32Array.of(2, 1)];
  other.destroy();
  await assert.rejects(lost.sort(keys), { kind: "Device" });
  assert.deepEqual([...keys], [2, 1]);
});
