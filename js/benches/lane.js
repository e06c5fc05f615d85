// One racer's process, which takes the steps that race.js asks for.
//
// A file in racers/ exports `open(adapter, device, racer)`, which resolves to a function that readies a sort for some depths.
// A sort has `submit()`, and `buffers()` for its `input` and `output` once it has run. The file may export its device's `descriptor`.

import { create, globals } from "webgpu";
import { Timer, download } from "./timer.js";

let device, timer, entries;

function everythingOf({ features, limits }) {
  const requiredLimits = {};
  for (const name in limits) requiredLimits[name] = limits[name];
  return { requiredFeatures: [...features], requiredLimits };
}

async function prepare({ racer, inputs, dawn }) {
  // Dawn rounds timestamps unless told not to. The rivals expect a browser's globals.
  const gpu = create(["disable-dawn-features=timestamp_quantization", ...dawn]);
  Object.defineProperty(Object.assign(globalThis, globals), "navigator", { value: { gpu, userAgent: "" } });
  const { open, descriptor = everythingOf } = await import(`./racers/${racer.library}.js`);

  const adapter = await gpu.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new Error("Dawn found no adapter");
  const { requiredFeatures = [], requiredLimits = {} } = descriptor(adapter, racer);
  device = await adapter.requestDevice({ requiredFeatures: [...requiredFeatures, "timestamp-query"], requiredLimits });
  device.addEventListener("uncapturederror", ({ error }) => fail(error));
  device.lost.then(fail);
  timer = new Timer(device);

  const ready = await open(adapter, device, racer);
  entries = [];
  for (const depths of inputs) {
    const sort = await ready(depths);
    // Some compile and allocate in their first run.
    sort.submit();
    await device.queue.onSubmittedWorkDone();
    entries.push({ sort, depths });
  }

  const { adapterInfo: info, features, limits } = device;
  return {
    adapter: `${info.device} (${info.description})`,
    storage: limits.maxComputeWorkgroupStorageSize,
    invocations: limits.maxComputeInvocationsPerWorkgroup,
    subgroups: features.has("subgroups") ? `${info.subgroupMinSize} to ${info.subgroupMaxSize}` : "none",
  };
}

async function time(nth) {
  const { sort, depths } = entries[nth];
  const micros = await timer.time(sort, depths);
  return { micros, output: new Uint32Array(await download(device, sort.buffers().output, depths.byteLength)) };
}

function fail(error) {
  console.error(error.stack ?? error.message);
  process.send({ failure: error.message?.split("\n")[0] || "no reason given" });
}

process.on("message", ({ step, argument }) => ({ prepare, time })[step](argument).then((answer) => process.send(answer), fail));
// Dawn would keep this running.
process.on("disconnect", () => process.exit());
