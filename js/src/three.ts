// Sorts the storage attributes of three.js's `WebGPURenderer` where they lie.

import type { BoundSort } from "./bound.js";
import type { Operands, Slice } from "./descriptions.js";
import { Usage } from "./device.js";
import { WgsortError } from "./error.js";
import { membersOf } from "./members.js";
import { type Plan, mapOperands } from "./plan.js";

/** A `StorageBufferAttribute`, or one of its kin. */
export interface StorageAttribute {
  readonly itemSize: number;
  readonly isStorageBufferAttribute?: boolean;
  readonly isStorageInstancedBufferAttribute?: boolean;
  readonly isIndirectStorageBufferAttribute?: boolean;
}

/** One of those, or a node of TSL that holds one, as `instancedArray` makes. */
export type Stored = StorageAttribute | { readonly isStorageBufferNode: boolean; readonly value: StorageAttribute };

/** All of one, or a part of its buffer, in bytes. */
export type AttributeSlice = Stored | Part;
type Part = { attribute: Stored; offset?: number; size?: number };

/** A `WebGPURenderer`. */
export interface Renderer {
  init(): Promise<unknown>;
  backend: object;
}

/** What three.js has inside one. */
interface Internals {
  backend: {
    device?: GPUDevice;
    get(attribute: StorageAttribute): { buffer: GPUBuffer };
    attributeUtils: { createAttribute(attribute: StorageAttribute, usage: number): void };
  };
  _attributes: { update(attribute: StorageAttribute, type: number): void };
}

/** Of its `AttributeType`. */
const [STORAGE, INDIRECT] = [3, 4];

/** As the specification numbers the usages of a draw's buffers. */
const DrawUsage = { INDEX: 16, VERTEX: 32, INDIRECT: 256 } as const;

/**
 * three.js makes an attribute's buffer at its first use, and fit for that use alone. This makes it now, unless it is
 * there, and also fit to be a geometry's index.
 */
function createBuffer({ attributeUtils }: Internals["backend"], attribute: StorageAttribute): void {
  const inside = attribute as StorageAttribute & { array: unknown; normalized: boolean };
  // three.js would widen these too, but would take 65,535 for an index that restarts a strip.
  if (inside.array instanceof Uint16Array && !inside.normalized) inside.array = new Uint32Array(inside.array);
  const forDraws = attribute.isIndirectStorageBufferAttribute ? DrawUsage.INDIRECT : DrawUsage.VERTEX | DrawUsage.INDEX;
  attributeUtils.createAttribute(attribute, Usage.STORAGE | Usage.COPY_SRC | Usage.COPY_DST | forDraws);
}

const unwrap = (stored: Stored): StorageAttribute => ("isStorageBufferNode" in stored ? stored.value : stored);

/** A bound sort that can also submit itself. As `renderer.compute` does, `run` first uploads what `needsUpdate`. */
export type AttributeSort = BoundSort & { run(): void };

/** Initialises the renderer, and resolves to its device, for `Sorter.create`. */
export async function deviceOf(renderer: Renderer): Promise<GPUDevice> {
  await renderer.init();
  const { device } = renderer.backend as Internals["backend"];
  if (!device) throw new WgsortError("Device", "the renderer has fallen back to WebGL, which has no compute shaders");
  return device;
}

/**
 * As `plan.bind`, for attributes. The sort works on their copies on the GPU, where three.js pads three components
 * to four, and widens integers to 32 bits. Nothing is read back into their `array`.
 */
export async function bindAttributes(renderer: Renderer, plan: Plan, slices: Operands<AttributeSlice>): Promise<AttributeSort> {
  const device = await deviceOf(renderer);
  const { backend, _attributes } = renderer as unknown as Internals;
  const attributes: StorageAttribute[] = [];
  const upload = (attribute: StorageAttribute): void =>
    _attributes.update(attribute, attribute.isIndirectStorageBufferAttribute ? INDIRECT : STORAGE);
  const locate = (slice: AttributeSlice, name: string): Slice => {
    const isPart = "attribute" in Object(slice) && !("isStorageBufferNode" in slice);
    const { attribute: stored, ...part } = isPart ? membersOf(slice as Part, ["attribute", "offset", "size"]) : { attribute: slice };
    const attribute = unwrap(Object(stored) as Stored);
    if (!attribute.isStorageBufferAttribute && !attribute.isStorageInstancedBufferAttribute) {
      throw new WgsortError("InvalidBuffer", `\`${name}\` must be a storage attribute, or a node such as instancedArray makes`);
    }
    createBuffer(backend, attribute);
    upload(attribute);
    attributes.push(attribute);
    return { ...part, buffer: backend.get(attribute).buffer };
  };
  const sort = await plan.bind(mapOperands(slices, locate));
  const run = (): void => {
    attributes.forEach(upload);
    const encoder = device.createCommandEncoder({ label: "wgsort" });
    sort.record(encoder);
    device.queue.submit([encoder.finish()]);
  };
  return Object.assign(sort, { run });
}
