// The adapter for three.js, with its real renderer under Node.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as THREE from "three/webgpu";
import { globals } from "webgpu";
import { Sorter } from "wgsort";
import { bindAttributes } from "wgsort/three";
import { openDevice } from "./dawn.js";

// What three.js expects of a browser.
Object.assign(globalThis, globals, { self: { requestAnimationFrame() {} } });
Object.defineProperty(globalThis, "navigator", { value: { gpu: { getPreferredCanvasFormat: () => "rgba8unorm" }, userAgent: "" } });

const device = await openDevice({ subgroups: false });
const renderer = await new THREE.WebGPURenderer({ device, canvas: { width: 1, height: 1 } }).init();
const sorter = await Sorter.create(device);
const words = async (attribute) => [...new Uint32Array(await renderer.getArrayBufferAsync(attribute))];

test("an index that is bound before the first render can be drawn", async () => {
  // Only in their sorted order do the corners face the camera.
  const index = new THREE.StorageBufferAttribute(Uint32Array.of(2, 1, 0), 1);
  const corners = new THREE.Float32BufferAttribute([-3, -3, -1, 3, -3, -1, 0, 3, -1], 3);
  const mesh = new THREE.Mesh(new THREE.BufferGeometry().setIndex(index).setAttribute("position", corners), new THREE.MeshBasicNodeMaterial());
  const sort = await bindAttributes(renderer, sorter.plan({ key: "u32", capacity: 3 }), { keys: index });
  const target = new THREE.RenderTarget(1, 1);

  sort.run();
  renderer.setRenderTarget(target);
  renderer.render(new THREE.Scene().add(mesh), new THREE.OrthographicCamera());
  assert.deepEqual([...(await renderer.readRenderTargetPixelsAsync(target, 0, 0, 1, 1))], [255, 255, 255, 255]);
});

test("16-bit keys keep their values when they are widened", async () => {
  const keys = new THREE.StorageBufferAttribute(Uint16Array.of(65_535, 1), 1);
  (await bindAttributes(renderer, sorter.plan({ key: "u32", capacity: 2 }), { keys })).run();
  assert.deepEqual(await words(keys), [1, 65_535]);
});

test("a part of an attribute may inherit its offset", async () => {
  const attribute = new THREE.StorageBufferAttribute(Uint32Array.of(3, 2, 1), 1);
  const keys = Object.assign(Object.create({ offset: 4 }), { attribute });
  (await bindAttributes(renderer, sorter.plan({ key: "u32", capacity: 2 }), { keys })).run();
  assert.deepEqual(await words(attribute), [3, 1, 2]);
});
