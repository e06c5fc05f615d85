// A visitor's own files.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as balls from "../balls.js";
import { withPage } from "../browser.js";
import { difference, keep, picture, shareOf } from "../picture.js";
import { RED, dropFile, notice, openFile, pickFile, stall, within } from "../visitor.js";

/** So short a sort is quick to compile. */
const query = "splats=100";
const READER = /reader\/worker\.js/;

/** @type {(rows: balls.Row[], name: string) => balls.Row[]} */
const without = (rows, name) => rows.map((row) => Object.fromEntries(Object.entries(row).filter(([each]) => each !== name)));

/** @type {(rows: balls.Row[], changes: balls.Row) => balls.Row[]} */
const changed = (rows, changes) => rows.map((row) => ({ ...row, ...changes }));

/** @param {(header: string) => string} rewrite */
const withHeader = (rewrite) => balls.ply(balls.rows(), { rewrite });

/** @param {balls.Row[]} vertices */
function withFace(vertices) {
  const face = "element face 1\nproperty list uchar uchar vertex_indices\nend_header";
  return Buffer.concat([balls.ply(vertices, { rewrite: (header) => header.replace("end_header", face) }), Buffer.from([3, 0, 1, 0])]);
}

/**
 * Each file must look as the .splat does.
 * @param {import("node:test").TestContext} context
 * @param {Record<string, Buffer>} files
 * @param {RegExp} message What the page says of each.
 */
function compareWithSplat(context, files, message) {
  return withPage({ query }, async (page) => {
    await openFile(page, "balls.splat", balls.splat());
    const expected = await picture(page);
    for (const [name, bytes] of Object.entries(files)) {
      await context.test(name, async () => {
        await openFile(page, name, bytes);
        assert.match(await page.innerText("#notice-text"), message);
        if (await page.isVisible("#dismiss")) await page.click("#dismiss");
        within(difference(expected, await picture(page)), 0, 0.001, "the change");
      });
    }
  });
}

test("each format, and each way of writing a PLY, shows what the .splat does", async (context) => {
  const files = {
    "plain.ply": balls.ply(),
    "two spaces.ply": withHeader((header) => header.replaceAll(" ", "  ")),
    "windows.ply": withHeader((header) => header.replaceAll("\n", "\r\n")),
    "mesh tool.ply": withHeader((header) =>
      header.replaceAll("float", "float32").replace("element", "comment café\nobj_info a scan\nelement"),
    ),
    "faces.ply": withFace(balls.rows()),
    "odd harmonics.ply": balls.ply(changed(balls.rows(), { f_rest_0: 7 })),
    "rgb.ply": balls.ply(balls.rows("rgb")),
    "ascii rgb.ply": balls.ply(balls.rows("rgb"), { ascii: true }),
    "ascii inf.ply": balls.ply(changed(balls.rows(), { opacity: Infinity }), { ascii: true }),
    "a.compressed.ply": await balls.converted("a.compressed.ply", 45),
    "a.spz": await balls.converted("a.spz", 45),
    "a.SOG": await balls.converted("a.sog", 9),
    "a.ksplat": balls.ksplat(),
  };
  await compareWithSplat(context, files, /^$/);
});

test("a PLY of flat splats shows as discs", () =>
  withPage({ query }, async (page) => {
    const discs = balls.splat();
    for (const thicknessAt of [20, 52]) discs.writeFloatLE(0, thicknessAt);
    await openFile(page, "discs.splat", discs);
    const expected = await picture(page);
    assert(shareOf(expected, RED) > 0.01, "the red disc should show");
    await openFile(page, "flat.ply", balls.ply(without(balls.rows(), "scale_2")));
    within(difference(expected, await picture(page)), 0, 0.001, "the change");
  }));

test("splats that are not finite are left out, and counted", async (context) => {
  const broken = Buffer.concat([balls.splat().subarray(0, 32), balls.splat()]);
  broken.writeFloatLE(NaN, 0);
  /** @type {Record<string, Buffer>} */
  const files = { "x.splat": broken };
  for (const name of ["z", "scale_1", "rot_2", "opacity", "f_dc_1"]) {
    const [red, blue] = balls.rows();
    files[`${name}.ply`] = balls.ply([red, { ...blue, z: -0.5, [name]: NaN }, blue], { ascii: name === "scale_1" });
  }
  await compareWithSplat(context, files, /^Left out 1 of/);
});

test("a bad file gets a message with its name as text, and the scene stays", () =>
  withPage({ query }, async (page) => {
    const before = await picture(page);
    const name = '<img src="x">.splat';
    /** @type {[Buffer, RegExp][]} */
    const files = [
      [balls.splat().subarray(0, 50), /truncated.*50 bytes/],
      [Buffer.alloc(0), /empty/],
      [Buffer.concat([Buffer.alloc(28, 255), balls.splat().subarray(28, 32)]), /not finite/],
      [Buffer.alloc(64, "text "), /not a \.splat file.*PLY, SPZ, SOG, ksplat.*converts/],
      [Buffer.from("ply\nformat binary_little_endian 1.0\n"), /PLY.*header does not end/],
      [withFace([{ x: 0, y: 0, z: 0, red: 1, green: 2, blue: 3 }]), /no Gaussian splats/],
      [balls.ply(without(balls.rows(), "f_dc_1")), /no colours/],
      [balls.ply().subarray(0, -9), /truncated.*PLY/],
      [balls.ply(balls.rows(), { ascii: true }).subarray(0, -9), /truncated.*PLY.*fewer numbers/],
      [balls.ply(balls.rows(), { ascii: true, rewrite: (header) => header.replace("vertex 2", "vertex 999999999") }), /the most here/],
    ];
    for (const [bytes, reason] of files) {
      await pickFile(page, name, bytes);
      const message = await notice(page);
      assert(message.startsWith(`Cannot open ${name}: `), message);
      assert.match(message, reason);
      await keep(page, "bad-file");
      await page.click("#dismiss");
    }
    within(difference(before, await picture(page)), 0, 0.001, "the change after bad files");

    await dropFile(page, name, balls.splat());
    await page.locator("#generate").waitFor();
    assert.equal(await page.innerText("#scene-name"), name);
    assert(shareOf(await picture(page), RED) > 0.01, "the dropped file should show");
    await page.click("#generate");
    within(difference(before, await picture(page)), 0, 0.001, "the change on going back");
  }));

test("the page's own thread reads no more of a PLY than its first word", () => {
  // Workers do not run this.
  function prepare() {
    File.prototype.arrayBuffer = File.prototype.text = File.prototype.stream = () => {
      throw new Error("the page would freeze");
    };
  }
  return withPage({ query, prepare }, async (page) => {
    await openFile(page, "balls.ply", balls.ply());
    assert(shareOf(await picture(page), RED) > 0.01, "the file should show");
  });
});

test("the file that was opened last stays, though an earlier one takes longer", () =>
  withPage({ query }, async (page) => {
    const release = await stall(page, READER);
    await pickFile(page, "first.ply", balls.ply());
    await openFile(page, "second.splat", balls.splat());
    release();
    // The first would be read by the time that a later PLY is.
    await pickFile(page, "third.ply", balls.ply().subarray(0, -9));
    await notice(page);
    await picture(page);
    assert.equal(await page.innerText("#scene-name"), "second.splat");
  }));

test("a refused file leaves other work loading", () =>
  withPage({ query }, async (page) => {
    const release = await stall(page, READER);
    await pickFile(page, "first.ply", balls.ply());
    await pickFile(page, "empty.splat", Buffer.alloc(0));
    assert.match(await notice(page), /empty/);
    assert(await page.isVisible("#loading"));
    release();
    assert(shareOf(await picture(page), RED) > 0.01, "the first file should show");
  }));
