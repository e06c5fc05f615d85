// three.js's two GPU sorts.

import { BitonicSort } from "three/addons/gpgpu/BitonicSort.js";
import { CountingSort } from "three/addons/gpgpu/CountingSort.js";
import { instanceIndex, instancedArray } from "three/tsl";
import { WebGPURenderer } from "three/webgpu";

function counting(depths) {
  const sort = new CountingSort(depths.length);
  const keys = instancedArray(depths.length, "float");
  // Its bins span just these depths, which is as well as a caller can do.
  const [near, far] = [Math.min, Math.max].map((pick) => depths.reduce((one, other) => pick(one, other)));
  sort.setBinNode(() => keys.element(instanceIndex).sub(near).mul((sort.binCount - 1) / (far - near || 1)).toUint());
  return { sort, input: keys.value, output: sort.orderAttribute };
}

function bitonic({ length }, workgroupSize) {
  // It takes only powers of two. The padding stays at the end.
  const keys = instancedArray(new Uint32Array(2 ** Math.ceil(Math.log2(length))).fill(0xffffffff), "uint");
  return { sort: new BitonicSort(keys, { workgroupSize }), input: keys.value, output: keys.value };
}

export async function open(adapter, device, { form, workgroupSize }) {
  // The renderer starts an animation loop, which nothing here needs.
  globalThis.self = { requestAnimationFrame() {} };
  const renderer = await new WebGPURenderer({ device, canvas: { width: 1, height: 1 } }).init();
  const bufferOf = (attribute) => renderer.backend.get(attribute).buffer;

  return (depths) => {
    const { sort, input, output } = { counting, bitonic }[form](depths, workgroupSize);
    return { submit: () => sort.compute(renderer), buffers: () => ({ input: bufferOf(input), output: bufferOf(output) }) };
  };
}
