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

test("the one-liners order floats as a typed array's own sort does", async () => {
  for (const Type of [Float32Array, Float64Array]) {
    const given = Type.of(2, NaN, 0, -0, NaN, -Infinity, Infinity);
    // As 0 / 0 is on x86, the first NaN is negative.
    new Uint8Array(given.buffer)[2 * Type.BYTES_PER_ELEMENT - 1] |= 0x80;
    assert.deepEqual([...(await sorter.sort(given.slice()))], [...given.slice().sort()]);
    for (const [order, expected] of [
      [undefined, [5, 3, 2, 0, 6, 1, 4]],
      [{ descending: true }, [1, 4, 6, 0, 2, 3, 5]],
      [{ nans: "first" }, [1, 4, 5, 3, 2, 0, 6]],
      [{ floatOrder: "total" }, [1, 5, 3, 2, 0, 6, 4]],
    ]) {
      assert.deepEqual([...(await sorter.argsort(given, order))], expected);
    }
  }
});

test("options and operands may be inherited, or come from getters", async () => {
  // A class's getters are not enumerable, and it may have members that mean nothing here.
  const withGetters = (members) => {
    const getters = Object.entries({ ...members, unrelated: 1 }).map(([name, value]) => [name, { get: () => value }]);
    return Object.create(Object.defineProperties({}, Object.fromEntries(getters)));
  };
  for (const make of [Object.create, withGetters]) {
    assert.deepEqual([...(await sorter.sort(Uint32Array.of(1, 2), make({ descending: true })))], [2, 1]);
    assert.deepEqual([...(await sorter.scan(Uint32Array.of(1, 2), make({ inclusive: true })))], [1, 3]);
    await assert.rejects(sorter.sort(Uint32Array.of(1, 2), make({ top: 1 })), refusal("InvalidSort", /run a plan/));

    const plan = sorter.plan(make({ key: "u32", capacity: 2, thenBy: [make({ key: "u32", descending: true })] }));
    const [keys, thenBy] = [Uint32Array.of(7, 7), Uint32Array.of(1, 2)];
    const buffer = upload(device, Uint32Array.of(...keys, ...thenBy));
    await sorter.run(plan, make({ keys, thenBy }));
    const sort = await plan.bind(make({ keys: make({ buffer, size: 8 }), thenBy: make({ buffer, offset: 8 }) }));
    submit(device, (encoder) => sort.record(encoder));
    assert.deepEqual([[...thenBy], await words(buffer)], [[2, 1], [7, 7, 2, 1]]);
    assert.equal(accelerate({ features: new Set(), limits: {} }, make({ label: "own" })).label, "own");
  }
  const misspelt = Object.create({ key: "u32", capacity: 2, decending: true });
  assert.throws(() => sorter.plan(misspelt), refusal("InvalidSort", /`decending` is not an option/));
  const cycle = { key: "u32", capacity: 2 };
  assert.throws(() => sorter.plan(Object.assign(cycle, { thenBy: cycle })), refusal("InvalidSort", /circular/));
});

test("an array that is detached or resized meanwhile leaves the others as they were", async () => {
  const plan = sorter.plan({ key: "u32", capacity: 2, values: 4 });
  const detach = (buffer) => structuredClone(buffer, { transfer: [buffer] });
  for (const change of [detach, (buffer) => buffer.resize(4), (buffer) => buffer.resize(12)]) {
    const [keys, values] = [Uint32Array.of(2, 1), new Uint32Array(new ArrayBuffer(8, { maxByteLength: 12 }))];
    const running = sorter.run(plan, { keys, values });
    change(values.buffer);
    await assert.rejects(running, refusal("InvalidBuffer", /`values` was detached or resized/));
    assert.deepEqual([...keys], [2, 1]);
  }
  const gone = Uint32Array.of(2, 1);
  detach(gone.buffer);
  await assert.rejects(sorter.sort(gone), refusal("InvalidBuffer", /detached/));
});

test("a message stays short, however much it was given", async () => {
  const [nine, long] = [{ key: "u32", capacity: 9 }, "x".repeat(20_000)];
  const withWgsl = await WgslSorter.create(device);
  const isShort = (kind, pattern) => (error) => {
    assert(error.message.length < 1500, `${error.message.length} characters`);
    return refusal(kind, pattern)(error);
  };
  for (const [options, pattern] of [
    [{ values: new Float32Array(1e6) }, /`values` is a typed array.*`run`/],
    [{ values: Array(1e5).fill(0.5) }, /^`values` cannot be .*whole number/],
    [{ key: long }, /^`key` cannot be .* f32 /],
    [{ [long]: true }, /is not an option/],
    [{ keyFunction: `fn key(a: u32) -> u32 { return ${long}; }` }, /no definition/],
  ]) {
    assert.throws(() => withWgsl.plan({ ...nine, ...options }), isShort("InvalidSort", pattern));
  }
  await assert.rejects(sorter.run(sorter.plan(nine), { [long]: new Uint32Array(9) }), isShort("InvalidBuffer", /no use/));
});

test("a sort culls a list by what its storage holds", async () => {
  const withWgsl = await WgslSorter.create(device);
  const keyFunction = `@group(0) @binding(0) var<storage> depths: array<f32>;
    fn key(nth: u32) -> f32 { return depths[nth]; }
    fn keep(nth: u32) -> bool { return depths[nth] > 0; }`;
  const plan = withWgsl.plan({ key: "f32", capacity: 3, keyFunction, cull: true });
  const arrays = { keys: Uint32Array.of(3, 1, 0), keysOut: Uint32Array.of(9, 9, 9), survivors: new Uint32Array(1) };
  await withWgsl.run(plan, { ...arrays, storage: Float32Array.of(2, -1, 7, 5) });
  assert.deepEqual([...arrays.keysOut, ...arrays.survivors], [0, 3, 9, 2]);
  await assert.rejects(withWgsl.run(plan, { ...arrays, storage: new Float32Array(0) }), refusal("InvalidBuffer", /at least 4/));
});

test("any plan runs on typed arrays", async () => {
  const arrays = { flags: Uint8Array.of(0, 1, 1), values: [Uint8Array.of(5, 6, 7), Float32Array.of(1, 2, 3)], countOut: Uint32Array.of(9) };
  await sorter.run(sorter.planCompact({ flag: "bool", capacity: 3, values: [1, 4] }), arrays);
  assert.deepEqual([...arrays.values, arrays.countOut].map((array) => [...array]), [[6, 7, 7], [2, 3, 3], [2]]);
});

test("typed arrays are gathered and scattered, and an index out of range changes none", async () => {
  assert.deepEqual(await sorter.gather(Float64Array.of(5, 6, 7), Uint32Array.of(2, 2, 0, 1)), Float64Array.of(7, 7, 5, 6));
  const slots = new Uint8Array(4);
  assert.deepEqual(await sorter.scatter(Uint8Array.of(7, 8, 9), Uint32Array.of(3, 0, 3), slots), Uint8Array.of(8, 0, 0, 9));
  await assert.rejects(sorter.scatter(Uint8Array.of(1, 2), Uint32Array.of(1, 4), slots), { kind: "InvalidData", faults: [{ cause: "IndexOutOfRange" }] });
  assert.deepEqual(slots, Uint8Array.of(8, 0, 0, 9));
  await assert.rejects(sorter.gather(slots, Int32Array.of(0)), { kind: "InvalidBuffer" });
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
    [{ ...nine, segments: 2, ranges: 2 }, /do not go together/],
    [{ ...nine, keyFunction: "", comparison: "" }, /do not go together/],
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
  await assert.rejects(sorter.run(nine, { keys: two }), refusal("InvalidSort", /takes a plan/));
  assert.throws(() => accelerate(null), refusal("Device", /GPUAdapter/));
});

test("long WGSL sorts, or is refused when it is planned", async () => {
  const withWgsl = await WgslSorter.create(device);
  const sum = (terms) => `return ${Array(terms).fill("a").join(" + ")};`;
  const chain = (branches) => `${Array.from({ length: branches }, (_, nth) => `if a == ${nth} { return ${nth}; }`).join(" else ")} return a;`;
  const plan = (body) => withWgsl.plan({ key: "u32", capacity: 2, keyFunction: `fn key(a: u32) -> u32 { ${body} }` });
  // The longest that are taken.
  for (const [body, length] of [[sum, 119], [chain, 59]]) {
    const keys = Uint32Array.of(2, 1);
    await withWgsl.run(plan(body(length)), { keys });
    assert.deepEqual([...keys], [1, 2]);
    assert.throws(() => plan(body(length + 1)), refusal("InvalidSort", /too long/));
  }
});

test("WGSL that is far too long is refused, and the next plan works", async () => {
  const withWgsl = await WgslSorter.create(device);
  const plan = (key) => withWgsl.plan({ key: "u32", capacity: 2, keyFunction: `fn key(a: u32) -> u32 { return ${key}; }` });
  const earlier = plan("a");
  for (const key of [Array(1000).fill("a").join(" + "), `vec2(a)${".yx".repeat(20_000)}.x`]) {
    assert.throws(() => plan(key), refusal("InvalidSort", /split it with `let`/));
    for (const each of [earlier, plan("a")]) {
      const keys = Uint32Array.of(2, 1);
      await withWgsl.run(each, { keys });
      assert.deepEqual([...keys], [1, 2]);
    }
  }
});

test("the planner outlives a trap", async () => {
  const planner = await Planner.load((await import("../dist/wasm/core.js")).default);
  // It cannot allocate so much.
  assert.throws(() => planner.call("plan", { length: 2 ** 31 }), refusal("InvalidSort", /the planner failed/));
  assert.throws(() => planner.summarize({}), refusal("InvalidSort", /must be an object/));
});

test("typed arrays are held to the rules of Rust's slices", async () => {
  const u32 = (...numbers) => Uint32Array.from(numbers);
  const keys = u32(4, 3, 2, 1);
  const run = (options, arrays) => sorter.run(sorter.plan({ key: "u32", shape: [4], ...options }), { keys, ...arrays });
  for (const [options, arrays, pattern, kind = "InvalidBuffer"] of [
    [{ indices: true }, { indices: new Float32Array(4) }, /holds f32/],
    [{ indices: true }, { indices: new Uint32Array(5) }, /exactly 16/],
    [{ indices: true }, { indices: keys.subarray() }, /overlaps `indices`/],
    [{ segments: 2 }, { offsets: u32(0, 3, 2) }, /2 falls from 3/],
    [{ segments: 1 }, { offsets: u32(0, 5) }, /5 at index 1/],
    [{ ranges: 2 }, { begins: u32(2, 0), ends: u32(4, 3) }, /2 to 4/],
    [{ ranges: 1 }, { begins: u32(0), ends: u32(5) }, /`ends` has 5/],
    [{ shape: [2, 2], lengths: true }, { lengths: u32(2, 3) }, /only 2 items/],
    [{ shape: [1, 2], rowPitch: 3 }, {}, /exactly 8/],
    [{ count: "cpu" }, {}, /no count to set/, "InvalidSort"],
  ]) {
    await assert.rejects(run(options, arrays), refusal(kind, pattern));
  }
  await assert.rejects(run({ outputs: true }, { keys_out: new Uint32Array(4) }), /camel case/);
  await run({ ranges: 2 }, { begins: u32(2, 0), ends: u32(4, 2) });
  assert.deepEqual([...keys], [3, 4, 1, 2]);

  // A bitmap may be padded, and the last row may have its gap.
  const validity = Uint8Array.of(0b1011, 7, 7, 7, 7, 7, 7, 7);
  await run({ nulls: "last" }, { validity });
  assert.deepEqual([[...keys], [...validity]], [[2, 3, 4, 1], [0b0111, 7, 7, 7, 7, 7, 7, 7]]);
  await run({ shape: [1, 3], rowPitch: 4, descending: true });
  assert.deepEqual([...keys], [4, 3, 2, 1]);
});

test("bad buffers are refused before WebGPU sees them", async () => {
  const buffer = (size, usage = 128, mappedAtCreation = false) => device.createBuffer({ size, usage, mappedAtCreation });
  const [keys, count] = [buffer(40), buffer(4)];
  const plan = sorter.plan({ key: "u32", capacity: 9, count: "gpu" });
  device.pushErrorScope("validation");
  for (const [buffers, pattern] of [
    [{ keys }, /`count` is missing.*`count: "gpu"`/],
    [{ keys, count, keysOut: buffer(40) }, /`keysOut` was given/],
    [undefined, /`keys` is missing: a sort needs it/],
    [{ keys: [keys, keys], count }, /more than one buffer/],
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
  assert.throws(() => sort.record(device), refusal("InvalidSort", /GPUCommandEncoder/));
  assert.equal(await device.popErrorScope(), null);
});

test("a lost device leaves the array as it was", async () => {
  const other = await openDevice({ subgroups: false });
  const [lost, keys] = [await Sorter.create(other), Uint32Array.of(2, 1)];
  other.destroy();
  await assert.rejects(lost.sort(keys), refusal("Device", /failed: \S/));
  assert.deepEqual([...keys], [2, 1]);
});

test("binding on a destroyed device is refused", async () => {
  for (const wasBound of [false, true]) {
    const other = await openDevice({ subgroups: false });
    const plan = (await Sorter.create(other)).plan({ key: "u32", capacity: 2 });
    const keys = upload(other, Uint32Array.of(2, 1));
    if (wasBound) await plan.bind({ keys });
    other.destroy();
    await assert.rejects(plan.bind({ keys }), refusal("Device", /destroyed/));
  }
});
