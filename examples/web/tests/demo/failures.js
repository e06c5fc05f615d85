// What a visitor is told when the browser, the GPU or the network fails.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as balls from "../balls.js";
import { outcome, withPage } from "../browser.js";
import { difference, keep, picture } from "../picture.js";
import { notice, pickFile, query, within } from "../visitor.js";

const OFFLINE = /ERR_INTERNET_DISCONNECTED/;
const noWebGpu = () => void Reflect.deleteProperty(Navigator.prototype, "gpu");

test("a browser with no WebGPU, or no adapter, is told so", async () => {
  await withPage({ prepare: noWebGpu }, async (page) => {
    assert.match(await notice(page), /has no WebGPU/);
    await keep(page, "no-webgpu");
  });
  const noAdapter = () => void (navigator.gpu.requestAdapter = async () => null);
  await withPage({ prepare: noAdapter }, async (page) => {
    assert.match(await notice(page), /found no GPU.*settings\.$/);
    assert(await page.isVisible("#about"));
  });
});

test("in a low window, that message leaves the introduction in sight", () =>
  withPage({ prepare: noWebGpu, viewport: { width: 750, height: 342 } }, async (page) => {
    await notice(page);
    const [message, about] = await Promise.all(["#notice", "#about"].map((part) => page.locator(part).boundingBox()));
    assert(message && about && message.y + message.height <= about.y, "the message covers the introduction");
    assert(about.y + about.height <= 342, "the introduction is cut off");
    await keep(page, "no-webgpu-low");
  }));

/** Runs in the page. */
function loseOnDemand() {
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    const device = await requestDevice.call(this, descriptor);
    addEventListener("lose", () => device.destroy());
    return device;
  };
}

test("a lost device ends the demo with a message", () => {
  // In motion, so that frames are in flight.
  return withPage({ query: "splats=1000", prepare: loseOnDemand, reducedMotion: "no-preference" }, async (page) => {
    await page.locator('canvas[aria-busy="false"]').waitFor();
    await page.evaluate(() => dispatchEvent(new Event("lose")));
    assert.match(await notice(page), /device was lost/);
    assert(await page.isDisabled("#sorted"));
    await keep(page, "lost");
  });
});

test("a device that is lost during the checks gets the blame", () =>
  withPage({ query: "splats=1000&panel=checks", prepare: loseOnDemand }, async (page) => {
    await page.click("#run-quick");
    await page.evaluate(() => dispatchEvent(new Event("lose")));
    await page.locator("#verdict.failed").waitFor();
    assert.match(await page.innerText("#report"), /Cases: The GPU device was lost: .* 0 failed/);
  }));

test("a failed download says so", async () => {
  for (const missing of ["**/*.wasm", "**/viewer.js", "**/worker.js"]) {
    await withPage({ missing, expected: /ERR_FAILED|could not be downloaded/ }, async (page) => {
      await page.locator('[role="alert"]:visible', { hasText: "could not be downloaded" }).waitFor();
      assert(await page.isHidden("#loading"));
    });
  }
});

test("offline, other splats and a PLY get a plain message, and the scene stays", async (context) => {
  /** @type {Record<string, (page: import("playwright-core").Page) => Promise<unknown>>} */
  const actions = {
    "show 20,000 splats: the island": (page) => page.selectOption("#count", "20000"),
    "open balls.ply: its reader": (page) => pickFile(page, "balls.ply", balls.ply()),
  };
  for (const [what, act] of Object.entries(actions)) {
    await context.test(what, () =>
      withPage({ query, expected: OFFLINE }, async (page) => {
        const before = await picture(page);
        await page.context().setOffline(true);
        await act(page);
        assert.equal(await notice(page), `Cannot ${what} could not be downloaded. Check the connection.`);
        await page.click("#dismiss");
        assert.equal(await page.inputValue("#count"), "10000");
        within(difference(before, await picture(page)), 0, 0.001, "the change offline");

        await page.context().setOffline(false);
        await act(page);
        within(difference(before, await picture(page)), 0.01, 1, "the change online");
      }),
    );
  }
});

test("offline, the timing says that no rival ran, and online again they do", () =>
  withPage({ query: "splats=1000&panel=checks", expected: OFFLINE }, async (page) => {
    await page.context().setOffline(true);
    await page.click("#run-bench");
    assert.match(await outcome(page, "#bench-status"), /^three\.js and PlayCanvas did not run/);
    assert.equal(await page.getAttribute("#bench-status", "class"), "incomplete");
    assert.match(await page.innerText("#laps"), /three\.js\s+could not start: it could not be downloaded\n/);

    await page.context().setOffline(false);
    await page.click("#run-bench");
    assert.match(await outcome(page, "#bench-status"), /^Every result of wgsort's matched/);
  }));
