// The conformance cases pass in a browser, with subgroups and without.

import assert from "node:assert/strict";
import { test } from "node:test";
import { outcome, withPage } from "./browser.js";
import { inFirefox } from "./launch.js";

const full = process.env.WGSORT_FULL === "1";
const MINUTES = 60_000;

/** Counts the shaders that use subgroups, as the browser gets them. */
function countSubgroupShaders() {
  // Firefox also runs this in a document that has no WebGPU.
  if (typeof GPUDevice === "undefined") return;
  const create = GPUDevice.prototype.createShaderModule;
  let count = 0;
  GPUDevice.prototype.createShaderModule = function (descriptor) {
    if (descriptor.code.includes("enable subgroups")) count++;
    document.body.dataset.subgroupShaders = String(count);
    return create.call(this, descriptor);
  };
}

// Firefox has no subgroups. Its one run allows them, as a visitor's would, and must do without.
for (const subgroups of inFirefox ? ["absent"] : ["on", "off"]) {
  // Firefox runs that path in this build, and the npm package's tests run it through Chromium's compiler.
  const few = subgroups === "off" && !full;
  test(`${full ? "all" : few ? "a few" : "the quick"} cases pass with subgroups ${subgroups}`, async (context) => {
    const cases = few ? "&cases=tour/0,tour/1,tour/2,tour/3" : "";
    const query = `panel=checks&splats=1000&subgroups=${subgroups === "off" ? "off" : "on"}${cases}`;
    await withPage({ query, prepare: countSubgroupShaders }, async (page) => {
      await page.click(full ? "#run-full" : "#run-quick");
      const verdict = await outcome(page, "#verdict", (full ? 180 : 20) * MINUTES);
      const report = await page.innerText("#report");
      assert.match(verdict, /^([1-9][\d,]*) of \1 (quick |chosen )?cases passed, 0 failed/, report);
      context.diagnostic(report);

      assert.match(report, subgroups === "on" ? /Subgroups: in use/ : /Subgroups: not in use/);
      const shaders = await page.getAttribute("body", "data-subgroup-shaders");
      assert.match(shaders ?? "unknown", subgroups === "on" ? /^[1-9]/ : /^0$/, `${shaders} shaders used subgroups`);
    });
  });
}
