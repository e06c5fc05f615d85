// The second panel: the cases, the timing and the report.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as balls from "../balls.js";
import { outcome, withPage } from "../browser.js";
import { keep } from "../picture.js";
import { dropFile, notice, query, stall } from "../visitor.js";

// conformance.js runs the whole list on this panel. These fill more than one batch.
const someCases = `cases=${Array.from({ length: 20 }, (_, nth) => `tour/${nth}`)}`;

test("the checks pass, plot their times and copy a report", () =>
  withPage({ query: `${query}&${someCases}`, viewport: { width: 720, height: 600 } }, async (page) => {
    await page.click("#show-checks");
    await page.click("#run-quick");
    assert.match(await outcome(page, "#verdict"), /^20 of 20 chosen cases passed, 0 failed/);
    await page.click("#run-bench");
    assert.match(await outcome(page, "#bench-status"), /^Every result of wgsort's matched/);
    assert.equal(await page.locator("#plot polyline").count(), 3);
    const laps = await page.locator("#laps tr").allInnerTexts();
    const results = [/wgsort\t.*s\texact/, /counting\t.*s\t[\d.]+% misplaced/, /bitonic.*s\texact/, /PlayCanvas.*s\texact/];
    assert.equal(laps.length, 8, laps.join("\n"));
    laps.forEach((lap, nth) => assert.match(lap, results[nth % 4]));
    assert.match(laps[4], /depths/);
    await keep(page, "checks");

    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await page.click("#copy");
    await page.locator("#copied", { hasText: "Copied." }).waitFor();
    const report = await page.evaluate(() => navigator.clipboard.readText());
    assert.match(report, /Adapter: .*swiftshader.*20 chosen cases passed.*\n +1,024( +[\d.]+ [µm]?s){3}/is);
  }));

test("the checks fail on a GPU that does no work", () => {
  function prepare() {
    GPUComputePassEncoder.prototype.dispatchWorkgroups = () => undefined;
  }
  return withPage({ query: `${query}&panel=checks`, prepare }, async (page) => {
    await page.click("#run-bench");
    assert.match(await outcome(page, "#bench-status"), /wrong at position/);
    await page.click("#run-quick");
    await page.click("#stop");
    assert.equal(await page.textContent("#stop"), "Stopping…");
    assert.match(await outcome(page, "#verdict"), /^Stopped: .* [1-9]\d* failed/);
    assert.match(await page.innerText("#report"), /FAILED \w+\/\d+/);
  });
});

test("nothing is drawn while sorts are timed, and the timing can be stopped", () => {
  function prepare() {
    const { drawIndirect } = GPURenderPassEncoder.prototype;
    GPURenderPassEncoder.prototype.drawIndirect = function (...parts) {
      if (document.querySelector("#stop-bench:not([hidden])")) throw new Error("a frame disturbed the timing");
      return drawIndirect.apply(this, parts);
    };
  }
  return withPage({ query: "splats=1000&panel=checks", prepare, reducedMotion: "no-preference" }, async (page) => {
    await page.click("#run-bench");
    await page.click("#show-splats");
    await page.locator("#paused").waitFor();
    await page.click("#show-checks");
    await page.click("#stop-bench");
    assert.match(await outcome(page, "#bench-status"), /^Stopped/);
  });
});

test("during the timing the controls are disabled, and a file's refusal ends with it", () =>
  withPage({ query: "splats=1000&panel=checks" }, async (page) => {
    await stall(page, /rivals\/three\.js/);
    const controls = ["#sorted", "#count", "#algorithm", "#open"];
    await page.click("#run-bench");
    await page.click("#show-splats");
    for (const control of controls) {
      assert(await page.isDisabled(control), control);
      assert(await page.$eval(control, (element) => Number(getComputedStyle(element).opacity) < 1), control);
    }
    await dropFile(page, "balls.splat", balls.splat());
    assert.match(await notice(page), /timed/);
    await keep(page, "timing");
    await page.click("#show-checks");
    await page.dispatchEvent("#stop-bench", "click");
    await page.locator("#stop-bench").waitFor({ state: "hidden" });
    assert(await page.isHidden("#notice"));
    for (const control of controls) assert(await page.isEnabled(control), control);
  }));

test("Stop ends the wait for a rival's download", () =>
  withPage({ query: "splats=1000&panel=checks" }, async (page) => {
    await stall(page, /rivals\/three\.js/);
    await Promise.all([page.waitForRequest(/rivals\/three\.js/), page.click("#run-bench")]);
    await page.click("#stop-bench");
    assert.match(await outcome(page, "#bench-status", 30_000), /^Stopped/);
    assert(await page.isEnabled("#run-bench"));
  }));

test("each setting of subgroups keeps its results, and the report has both", () =>
  withPage({ query: "splats=1000&panel=checks&cases=tour/0" }, async (page) => {
    /** @param {string} expected */
    async function toggle(expected) {
      await page.click("#show-splats");
      await page.click("#toggle-subgroups");
      await page.locator("#subgroups", { hasText: new RegExp(`^${expected}`) }).waitFor();
      await page.click("#show-checks");
    }
    const shown = () => Promise.all(["#verdict", "#bench-status", "#plot"].map((part) => page.innerHTML(part)));
    await page.click("#run-quick");
    await outcome(page, "#verdict");
    await page.click("#run-bench");
    await page.click("#stop-bench");
    await outcome(page, "#bench-status");
    const withSubgroups = await shown();

    await toggle("not in use");
    assert.deepEqual(await shown(), ["", "", ""]);
    assert(await page.isHidden("#progress"));
    await page.click("#run-quick");
    await outcome(page, "#verdict");
    await toggle("in use");
    // The plot is drawn in the frame that first shows its panel.
    await page.locator("#plot polyline").first().waitFor({ state: "attached" });
    assert.deepEqual(await shown(), withSubgroups);
    assert.match(await page.innerText("#report"), /in use.*\nCases: 1 of 1.*1,024 .*not in use\nCases: 1 of 1/s);
  }));

test("chosen cases may come from any group", () =>
  withPage({ query: "splats=1000&panel=checks&cases=tour/7,top_k/0" }, async (page) => {
    await page.click("#run-quick");
    assert.match(await outcome(page, "#verdict"), /^2 of 2 chosen cases passed/);
  }));

test("options that cannot be followed are named", () =>
  withPage({ query: "splats=9999999&cases=tour/1,nonsense&panel=checks" }, async (page) => {
    assert.match(await notice(page), /takes 1 to 2,000,000, not 9999999/);
    await page.click("#dismiss");
    await page.click("#run-quick");
    assert.match(await outcome(page, "#verdict"), /names nonsense, which/);
  }));
