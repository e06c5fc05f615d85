// The tarball, installed in an empty folder, runs the README's example wherever it should.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { build, createServer, preview } from "vite";
import { serve } from "../../examples/web/serve.js";
import { visit } from "./visit.js";

const home = join(import.meta.dirname, "..");
const root = mkdtempSync(join(tmpdir(), "wgsort-"));
after(() => rmSync(root, { recursive: true }));
const run = (program, ...parts) => execFileSync(program, parts, { cwd: root, encoding: "utf8", stdio: "pipe" }).trim();
const write = (name, text) => writeFileSync(join(root, name), text);

const example = readFileSync(join(home, "README.md"), "utf8").match(/```js\n(.*?)```/s)[1];
const printed = example.match(/\/\/ (.*)\n$/)[1];
const page = (script) => `<!doctype html><link rel="icon" href="data:,"><script type="module">${script}</script>`;
const WORKER = 'new Worker(new URL("./worker.js", import.meta.url), { type: "module" }).onmessage = ({ data }) => console.log(data);';
const inWorker = (script) => script.replace("console.log", "postMessage");

write("package.json", '{ "type": "module" }');
run("npm", "install", "--offline", "--no-audit", `./${run("npm", "pack", "--silent", home)}`);
write("example.js", example);

/** The first line that the page prints. */
function firstLine(browser, url) {
  return visit(browser, url, (_, firstMessage) => firstMessage);
}

test("it has no dependency, and its core is at most 250 KB gzipped", (context) => {
  assert.deepEqual(readdirSync(join(root, "node_modules")).filter((name) => !name.startsWith(".")), ["wgsort"]);
  const dist = join(root, "node_modules/wgsort/dist");
  const core = readdirSync(dist, { recursive: true }).filter((name) => name.endsWith(".js") && !/wgsl|three/.test(name));
  const bytes = gzipSync(Buffer.concat(core.map((name) => readFileSync(join(dist, name)))), { level: 9 }).length;
  context.diagnostic(`${bytes} bytes`);
  assert(core.includes("wasm/core.js") && bytes <= 250_000, `${bytes} bytes`);
});

test("its types take the README's plan, and refuse a misspelt one", () => {
  write("typed.ts", `import { Sorter, type BoundSort } from "wgsort";
    import { bindAttributes } from "wgsort/three";
    import { Sorter as WithWgsl } from "wgsort/wgsl";
    declare const device: GPUDevice, keys: GPUBuffer;
    const [sorter] = [await Sorter.create(device), WithWgsl, bindAttributes];
    const plan = sorter.plan({ key: "f32", capacity: 9, descending: true, indices: true, count: "gpu" });
    export const sort: BoundSort = await plan.bind({ keys, indices: keys, count: { buffer: keys, offset: 4 } });
    export const sorted: Float32Array = await sorter.sort(Float32Array.of(1));
    // @ts-expect-error
    sorter.plan({ key: "float", capacity: 9 });`);
  run(join(home, "node_modules/.bin/tsc"), "--strict", "--noEmit", "--module", "nodenext", "typed.ts");
});

test("under Node", () => {
  write("node.js", `import { create } from "${import.meta.resolve("webgpu")}";
    Object.defineProperty(globalThis, "navigator", { value: { gpu: create([]) } });
    await import("./example.js");
    process.exit();`);
  assert.equal(run(process.execPath, "node.js"), printed);
});

test("under Deno", () => {
  assert.equal(run(join(home, "node_modules/.bin/deno"), "run", "--unstable-webgpu", "example.js"), printed);
});

test("from a bare script, and its worker", async () => {
  const byPath = example.replace('"wgsort"', '"./node_modules/wgsort/dist/index.js"');
  write("bare.html", page(byPath));
  write("bare-worker.html", page(WORKER.replace("worker.js", "bare-worker.js")));
  write("bare-worker.js", inWorker(byPath));
  const server = await serve(root, 0);
  try {
    for (const name of ["bare.html", "bare-worker.html"]) {
      assert.equal(await firstLine("chromium", `http://127.0.0.1:${server.address().port}/${name}`), printed);
    }
  } finally {
    server.close();
  }
});

test("through Vite: served to a worker, and built for Chromium and Firefox", async () => {
  write("index.html", page('import "./example.js";'));
  write("worker.html", page(WORKER));
  write("worker.js", inWorker(example));
  const local = { host: "127.0.0.1", port: 0 };
  const settings = { root, configFile: false, logLevel: "error", server: local, preview: local };
  await build(settings);
  const [served, built] = [await (await createServer(settings)).listen(), await preview(settings)];
  try {
    assert.equal(await firstLine("chromium", `${served.resolvedUrls.local[0]}worker.html`), printed);
    for (const browser of ["chromium", "firefox"]) {
      assert.equal(await firstLine(browser, built.resolvedUrls.local[0]), printed);
    }
  } finally {
    await Promise.all([served.close(), built.close()]);
  }
});
