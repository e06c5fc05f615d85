// The first panel: what it draws, and how a visitor moves it.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as balls from "../balls.js";
import { withPage } from "../browser.js";
import { difference, keep, picture, shareOf, sky } from "../picture.js";
import { BLUE, RED, drag, pickFile, query, within } from "../visitor.js";

test("the scene shows, is the same by each algorithm, and breaks with no sort", () =>
  withPage({ query }, async (page) => {
    const sorted = await picture(page);
    within(difference(sorted, await sky(page)), 0.15, 0.8, "the scene's share of the canvas");
    await page.locator("#sort-time", { hasText: /\d [µm]?s$/ }).waitFor();
    assert.match(await page.innerText("#adapter"), /swiftshader/i);
    assert.match(await page.innerText("#subgroups"), /^in use/);
    await keep(page, "sorted");

    for (const algorithm of ["radix", "bitonic"]) {
      await page.uncheck("#sorted");
      within(difference(sorted, await picture(page)), 0.05, 1, "the change with no sort");
      assert.equal(await page.innerText("#sort-time"), "sorting is off");
      await keep(page, "unsorted");
      await page.selectOption("#algorithm", algorithm);
      await page.check("#sorted");
      within(difference(sorted, await picture(page)), 0, 0.001, `the change with ${algorithm}`);
    }

    await page.selectOption("#count", "20000");
    within(difference(sorted, await picture(page)), 0.01, 0.4, "the change with more splats");
  }));

test("a frame is an indirect draw, and reads nothing back", () => {
  // With no timer there is nothing else to read.
  function prepare() {
    const { has } = GPUSupportedFeatures.prototype;
    GPUSupportedFeatures.prototype.has = function (feature) {
      return feature !== "timestamp-query" && has.call(this, feature);
    };
    GPUBuffer.prototype.mapAsync = GPURenderPassEncoder.prototype.draw = () => {
      throw new Error("the CPU took part in the frame");
    };
  }
  return withPage({ query: `${query}&subgroups=off`, prepare }, async (page) => {
    within(difference(await picture(page), await sky(page)), 0.15, 0.8, "the scene's share of the canvas");
    assert.equal(await page.innerText("#sort-time"), "this browser has no GPU timer");
    assert.equal(await page.innerText("#subgroups"), "not in use");
  });
});

test("the mouse orbits and zooms, and the nearer splat is on top from both sides", () =>
  withPage({ query }, async (page) => {
    await pickFile(page, "balls.splat", balls.splat());
    await page.locator("#scene-name", { hasText: "balls.splat" }).waitFor();
    const front = await picture(page);
    assert(shareOf(front, RED) > 0.01 && shareOf(front, BLUE) === 0, "red should hide blue");

    // The canvas's height is half a turn.
    await drag(page, 400);
    const back = await picture(page);
    assert(shareOf(back, BLUE) > 0.01 && shareOf(back, RED) === 0, "blue should hide red");

    await page.mouse.wheel(0, -300);
    await page.evaluate(() => new Promise(requestAnimationFrame));
    within(shareOf(await picture(page), BLUE) / shareOf(back, BLUE), 1.5, 3, "the growth on zooming in");
  }));

test("on a phone the page fits, a finger orbits and two zoom", () =>
  withPage({ query, viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true }, async (page) => {
    const [start, background] = [await picture(page), await sky(page)];
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    assert((await page.isVisible(".intro")) && (await page.isVisible(".hint")));
    await keep(page, "phone");

    const session = await page.context().newCDPSession(page);
    /** @type {(from: number[], to: number[]) => Promise<Uint8Array>} Each holds an x for each finger. */
    async function swipe(from, to) {
      /** @param {number[]} xs */
      const fingers = (xs) => xs.map((x, id) => ({ x, y: 200, id }));
      await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(from) });
      await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(to) });
      await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
      return picture(page);
    }
    const turned = await swipe([100], [250]);
    within(difference(start, turned), 0.1, 1, "the change on orbiting");
    const shrunk = await swipe([80, 280], [130, 230]);
    within(difference(shrunk, background) / difference(turned, background), 0.15, 0.4, "the area after a pinch");
  }));

test("turning subgroups off keeps the scene, the settings and the camera, which the arrows move at once", () =>
  withPage({ query }, async (page) => {
    const start = await picture(page);
    for (let press = 0; press < 5; press++) await page.keyboard.press("ArrowLeft");
    within(difference(start, await picture(page)), 0.05, 1, "the change by the arrow keys");

    await pickFile(page, "balls.splat", balls.splat());
    await page.locator("#generate").waitFor();
    await page.selectOption("#algorithm", "bitonic");
    await drag(page, 400);
    const before = await picture(page);
    await page.click("#toggle-subgroups");
    await page.locator("#subgroups", { hasText: "not in use" }).waitFor();
    within(difference(before, await picture(page)), 0, 0.001, "the change with no subgroups");
    assert(shareOf(before, BLUE) > 0.01 && (await page.inputValue("#algorithm")) === "bitonic");
    assert.match(page.url(), /subgroups=off/);
  }));

test("after a pick from a menu the keys still orbit and zoom, and the hint names them", () =>
  withPage({ query }, async (page) => {
    await page.click("#algorithm");
    await page.keyboard.press("r");
    await page.keyboard.press("Enter");
    for (const key of ["ArrowDown", "+"]) {
      const before = await picture(page);
      await page.focus("#algorithm");
      await page.keyboard.press(key);
      assert.equal(await page.inputValue("#algorithm"), "radix");
      within(difference(before, await picture(page)), 0.01, 1, `the change by ${key}`);
    }
    assert.match(await page.innerText(".hint"), /arrow keys.*\+ and −/);

    // Someone with no mouse needs the arrows for the menu.
    await page.focus("#count");
    await page.keyboard.press("Tab");
    await page.keyboard.press("ArrowDown");
    assert.equal(await page.inputValue("#algorithm"), "bitonic");
  }));

test("on a small phone the Open button is in sight, and the card says that it has more", () =>
  withPage({ query, viewport: { width: 320, height: 568 }, hasTouch: true, isMobile: true }, async (page) => {
    const [card, button] = await Promise.all(["aside", "#open"].map((part) => page.locator(part).boundingBox()));
    assert(card && button && button.y + button.height <= card.y + card.height, "the button is below the card's edge");
    const sign = () => page.$eval("aside", (aside) => getComputedStyle(aside, "::after").content);
    assert.match(await sign(), /Scroll for more/);
    await keep(page, "small-phone");
    await page.$eval("aside", (aside) => aside.scrollTo(0, aside.scrollHeight));
    await page.locator("aside.cut-off").waitFor({ state: "detached" });
    assert.equal(await sign(), "none");
  }));
