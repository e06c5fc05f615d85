// The Rust suite's cases pass through the executor: the quick ones, and a quarter of those without subgroups.
// WGSORT_FULL=1 runs all both ways.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Sorter } from "wgsort";
import { Sorter as WgslSorter } from "wgsort/wgsl";
import { describe } from "../dist/device.js";
import { Planner } from "../dist/planner.js";
import { STORAGE, download, openDevice, submit, upload } from "./dawn.js";

assert(process.env.WGSORT_CASES, "run this through scripts/test");
const suite = await Planner.load((await import(pathToFileURL(process.env.WGSORT_CASES))).default);
const ask = (name, question) => Buffer.from(suite.call(name, Buffer.from(JSON.stringify(question))));
const camelCase = (name) => name.replace(/_(\w)/g, (_, letter) => letter.toUpperCase());

function hasSteps(sort) {
  let steps = 0;
  sort.record({ pushDebugGroup() {}, setPipeline() {}, setBindGroup() {}, dispatchWorkgroups: () => steps++ });
  return steps > 0;
}

async function check(device, sorter, { request, counts: [count, lines, others], salt }, nth) {
  const plan = sorter.planRequest(request);
  const answer = ask("start_case", { nth, scratchSize: plan.scratchSize });
  let at = answer.indexOf("\n") + 1;
  const { operands, sizes, faults } = JSON.parse(answer.subarray(0, at));
  const buffers = sizes.map((size) => upload(device, new Uint8Array(answer.subarray(at, (at += size)))));
  const slices = salt ? { uniform: upload(device, Uint32Array.of(salt), STORAGE | 64) } : {};
  for (const [role, buffer, offset, size] of operands) {
    (slices[camelCase(role)] ??= []).push({ buffer: buffers[buffer], offset, size });
  }

  const sort = await plan.bind(slices);
  // A plan with no steps notes nothing.
  const expected = hasSteps(sort) ? faults : [];
  if (count !== null) sort.setCount(count);
  if (lines !== null) sort.setLineCount(lines);
  if (others !== null) sort.setOtherCount(others);
  submit(device, (encoder) => sort.record(encoder));
  const found = await sort.status().then(() => [], (error) => (error.kind === "InvalidData" ? error.faults : Promise.reject(error)));
  assert.deepEqual(found.map(({ cause }) => cause).sort(), expected.sort());
  sort.destroy();
  const contents = await Promise.all(buffers.map(async (buffer) => Buffer.from(await download(device, buffer))));
  return Buffer.from(suite.call("judge_case", Buffer.concat(contents))).toString();
}

for (const subgroups of [true, false]) {
  test(`the cases pass ${subgroups ? "with" : "without"} subgroups`, async (context) => {
    const device = await openDevice({ subgroups });
    const [core, withWgsl] = [await Sorter.create(device), await WgslSorter.create(device)];
    assert.equal(`${core.plan({ key: "u32", capacity: 99_999 })}`.includes("with subgroups"), subgroups);
    const quick = process.env.WGSORT_FULL !== "1";
    const listed = JSON.parse(ask("list_cases", { device: describe(device), quick }));
    assert(listed.length > 100);
    const cases = [...listed.entries()].filter(([nth]) => subgroups || !quick || nth % 4 === 0);

    device.pushErrorScope("validation");
    for (const [nth, each] of cases) {
      // The core takes no tuning.
      const sorter = each.salt || each.request.tuning.length > 0 ? withWgsl : core;
      const wrong = await check(device, sorter, each, nth).catch(String);
      assert.equal(wrong, "", `${each.name}: ${wrong}\n${JSON.stringify(each.request)}`);
    }
    assert.equal((await device.popErrorScope())?.message, undefined);
    context.diagnostic(`${cases.length} cases`);
  });
}
