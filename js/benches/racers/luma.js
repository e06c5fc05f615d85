// luma.gl's sort of pairs, which chooses its radix form above 256 of them.

import { Buffer } from "@luma.gl/core";
import { GPUCommandGraph, GPUSort } from "@luma.gl/gpgpu/gpu-core";
import { WebGPUDevice } from "@luma.gl/webgpu";

export async function open(adapter, device) {
  const luma = new WebGPUDevice({ featureLevel: "max" }, device, adapter, adapter.info);
  const usage = Buffer.STORAGE | Buffer.COPY_SRC | Buffer.COPY_DST;

  return ({ length, byteLength }) => {
    const graph = new GPUCommandGraph(luma);
    const [buffers, views] = [{}, {}];
    for (const id of ["keys", "values", "outputKeys", "outputValues"]) {
      buffers[id] = luma.createBuffer({ byteLength, usage });
      views[id] = graph.createDataView(graph.importBuffer({ id, byteLength, usage }, buffers[id]), { format: "uint32", length });
    }
    buffers.values.write(new Uint32Array(length).map((_, at) => at));
    new GPUSort(views).addToGraph(graph);
    const compiled = graph.compile();
    return {
      submit() {
        compiled.encode(luma.commandEncoder, {});
        luma.submit();
      },
      buffers: () => ({ input: buffers.keys.handle, output: buffers.outputValues.handle }),
    };
  };
}
