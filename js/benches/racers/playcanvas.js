// PlayCanvas's radix sort, in either form.

import {
  BUFFERUSAGE_COPY_DST, ComputeRadixSort, RADIX_SORT_ONESWEEP, RADIX_SORT_PORTABLE, StorageBuffer, WebgpuGraphicsDevice,
} from "playcanvas";

const KINDS = { oneSweep: RADIX_SORT_ONESWEEP, portable: RADIX_SORT_PORTABLE };

export async function open(adapter, device, { form }) {
  // Its workgroups wait for each other, which can hang other cards.
  if (form === "oneSweep" && adapter.info.vendor !== "nvidia" && !adapter.info.isFallbackAdapter) throw new Error("it is for NVIDIA alone");
  const canvas = { width: 1, height: 1, getContext: () => null };
  const graphics = new WebgpuGraphicsDevice(canvas).initFromGpuDevice(adapter, device);

  return ({ length, byteLength }) => {
    const sort = new ComputeRadixSort(graphics, { kind: KINDS[form] });
    const keys = new StorageBuffer(graphics, byteLength, BUFFERUSAGE_COPY_DST);
    return {
      submit() {
        // The least work and memory: it leaves out the sorted keys, and may overwrite its input.
        sort.sort(keys, length, 32, undefined, true, true);
        graphics.submit();
      },
      buffers: () => ({ input: keys.impl.buffer, output: sort.sortedIndices.impl.buffer }),
    };
  };
}
