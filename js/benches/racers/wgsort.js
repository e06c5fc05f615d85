// wgsort's argsort, with its count in a buffer, as a renderer of splats has it.

import { Sorter, accelerate } from "../../dist/index.js";

export const descriptor = (adapter, { form }) => (form === "accelerated" ? accelerate(adapter) : {});

export async function open(adapter, device) {
  const sorter = await Sorter.create(device);
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;

  return async ({ length, byteLength }) => {
    const [keys, indices, count] = [byteLength, byteLength, 4].map((size) => device.createBuffer({ size, usage }));
    device.queue.writeBuffer(count, 0, Uint32Array.of(length));
    const sort = await sorter.plan({ key: "f32", capacity: length, indices: true, count: "gpu" }).bind({ keys, indices, count });
    return {
      submit() {
        const encoder = device.createCommandEncoder();
        sort.record(encoder);
        device.queue.submit([encoder.finish()]);
      },
      buffers: () => ({ input: keys, output: indices }),
    };
  };
}
