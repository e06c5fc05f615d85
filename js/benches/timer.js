// Times any library's sort with GPU timestamps, on a card that is kept busy.

const RUNS = 9;
/** Under a light load a card lowers its clock, and the same sort reads several times slower. */
const WARM_UP_MS = 400;
const MOST_STAMPS = 512;
const LOAD = { bytes: 2 ** 26, dispatches: 200 };
const LOAD_CODE = `
  @group(0) @binding(0) var<storage, read_write> words: array<vec4u>;
  @compute @workgroup_size(256) fn main(@builtin(global_invocation_id) id: vec3u) {
    words[id.x] = words[id.x] * 747796405u + id.x;
  }`;

function encode(device, record) {
  const encoder = device.createCommandEncoder();
  record(encoder);
  return encoder.finish();
}

export async function download(device, buffer, size) {
  const copy = device.createBuffer({ size, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
  device.queue.submit([encode(device, (encoder) => encoder.copyBufferToBuffer(buffer, 0, copy, 0, size))]);
  await copy.mapAsync(GPUMapMode.READ);
  const bytes = copy.getMappedRange().slice(0);
  copy.destroy();
  return bytes;
}

export class Timer {
  #device;
  #recordLoad;

  constructor(device) {
    this.#device = device;
    const pipeline = device.createComputePipeline({ layout: "auto", compute: { module: device.createShaderModule({ code: LOAD_CODE }) } });
    const buffer = device.createBuffer({ size: LOAD.bytes, usage: GPUBufferUsage.STORAGE });
    const bindGroup = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries: [{ binding: 0, resource: { buffer } }] });
    this.#recordLoad = (encoder) => {
      const pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, bindGroup);
      for (let nth = 0; nth < LOAD.dispatches; nth++) pass.dispatchWorkgroups(LOAD.bytes / 16 / 256);
      pass.end();
    };
  }

  /**
   * The microseconds of each run. Timestamps travel in the sort's own submits, so the GPU never waits for the CPU
   * between two of them. A sort of several submits is charged their sum, and not the gaps.
   */
  async time(sort, depths) {
    const device = this.#device;
    const { queue } = device;
    const original = device.createBuffer({ size: depths.byteLength, usage: GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST });
    queue.writeBuffer(original, 0, depths);
    const restore = () => encode(device, (encoder) => encoder.copyBufferToBuffer(original, 0, sort.buffers().input, 0, original.size));
    const querySet = device.createQuerySet({ type: "timestamp", count: MOST_STAMPS });
    const runOfStamp = [];
    // The stamp at a pass's end waits for all earlier work. That at its beginning need not.
    const stamp = (run) => encode(device, (encoder) => {
      encoder.beginComputePass({ timestampWrites: { querySet, endOfPassWriteIndex: runOfStamp.push(run) - 1 } }).end();
    });

    await this.#warmUp();
    const { prototype } = GPUQueue;
    const { submit } = prototype;
    for (let run = 0; run < RUNS; run++) {
      const untimed = [restore()];
      prototype.submit = (commands) => submit.call(queue, [...untimed.splice(0), stamp(run), ...commands, stamp(run)]);
      sort.submit();
    }
    prototype.submit = submit;

    const resolved = device.createBuffer({ size: 8 * runOfStamp.length, usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC });
    queue.submit([encode(device, (encoder) => encoder.resolveQuerySet(querySet, 0, runOfStamp.length, resolved, 0))]);
    const nanos = new BigUint64Array(await download(device, resolved, resolved.size));
    const micros = Array(RUNS).fill(0);
    for (let at = 0; at < nanos.length; at += 2) micros[runOfStamp[at]] += Number(nanos[at + 1] - nanos[at]) / 1000;
    return micros;
  }

  /** Returns with the last of the load still running. A software driver has no clock to hold. */
  async #warmUp() {
    const { adapterInfo, queue } = this.#device;
    if (adapterInfo.isFallbackAdapter) return;
    let previous;
    for (const start = performance.now(); performance.now() - start < WARM_UP_MS; ) {
      queue.submit([encode(this.#device, this.#recordLoad)]);
      const latest = queue.onSubmittedWorkDone();
      await previous;
      previous = latest;
    }
  }
}
