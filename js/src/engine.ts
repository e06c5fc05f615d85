// Creates what the planner asks for: buffers, pipelines and bind groups.

import { BoundSort } from "./bound.js";
import { Usage } from "./device.js";
import { WgsortError, catching, deviceError } from "./error.js";
import type { Binding, Dispatch, Steps, Summary } from "./planner.js";

const COMPUTE_STAGE = 4;
const USAGES = {
  scratch: Usage.STORAGE,
  state: Usage.STORAGE | Usage.UNIFORM | Usage.COPY_SRC,
  params: Usage.UNIFORM | Usage.COPY_DST,
};

interface Compiled {
  layout: GPUBindGroupLayout;
  pipeline: GPUComputePipeline;
}

/** What all plans of one sorter share. */
export class Engine {
  /** By their WGSL. */
  readonly #pipelines = new Map<string, Promise<Compiled>>();

  constructor(readonly device: GPUDevice) {}

  compile(dispatches: Dispatch[]): Promise<Compiled[]> {
    return Promise.all(dispatches.map((dispatch) => {
      const compiling = this.#pipelines.get(dispatch.code) ?? this.#compile(dispatch);
      this.#pipelines.set(dispatch.code, compiling);
      return compiling;
    }));
  }

  /** `given` has the caller's buffers, by the numbers that the planner was told. */
  async bind(summary: Summary, { buffers, dispatches, status }: Steps, given: GPUBuffer[]): Promise<BoundSort> {
    const { device } = this;
    const compiled = await this.compile(dispatches);
    const owned: GPUBuffer[] = [];
    const create = ({ kind, size, words }: Steps["buffers"][number]): GPUBuffer => {
      const buffer = device.createBuffer({ label: `wgsort ${kind}`, size, usage: USAGES[kind] });
      owned.push(buffer);
      if (words) device.queue.writeBuffer(buffer, 0, new Uint32Array(words));
      return buffer;
    };
    try {
      return await catching(device, () => {
        const byteTable = summary.cpuCounts.includes(true) ? [create(numbersTo255(summary.uniformSlot))] : [];
        const owners = { caller: given, new: buffers.map(create), byteTable };
        const entry = ({ owner, nth, offset, size }: Binding, binding: number): GPUBindGroupEntry => ({
          binding,
          resource: { buffer: owners[owner][nth], offset, size },
        });
        const ready = dispatches.map(({ label, bindings, workgroups, cpuCount }, nth) => {
          const { layout, pipeline } = compiled[nth];
          const bindGroup = device.createBindGroup({ label: `wgsort: ${label}`, layout, entries: bindings.map(entry) });
          return { pipeline, bindGroup, workgroups, cpuCount };
        });
        const notes = status.map((note) => ({ ...note, buffer: owners.new[note.nth] }));
        return new BoundSort(device, summary, ready, notes, owned);
      });
    } catch (error) {
      for (const buffer of owned) buffer.destroy();
      throw error;
    }
  }

  async #compile({ file, code, bindings }: Dispatch): Promise<Compiled> {
    const { device } = this;
    const label = `wgsort ${file}`;
    const entries = bindings.map(({ layout }, binding) => ({ binding, visibility: COMPUTE_STAGE, buffer: layout }));
    try {
      const [layout, module] = await catching(device, () => [
        device.createBindGroupLayout({ label, entries }),
        device.createShaderModule({ label, code }),
      ] as const);
      const pipeline = await device.createComputePipelineAsync({
        label,
        layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
        compute: { module, entryPoint: "main" },
      });
      return { layout, pipeline };
    } catch (error) {
      this.#pipelines.delete(code);
      throw error instanceof WgsortError ? error : deviceError(error as Error);
    }
  }
}

/** A slot each: see `read_count.wgsl`. */
function numbersTo255(slot: number): Steps["buffers"][number] {
  const words = Array.from({ length: 64 * slot }, (_, word) => ((4 * word) % slot === 0 ? (4 * word) / slot : 0));
  return { kind: "params", size: 256 * slot, words };
}
