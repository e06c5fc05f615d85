// What a device offers, how to ask for more, and how to read from it.

import { WgsortError, deviceError } from "./error.js";
import { membersOf } from "./members.js";
import { snakeCase } from "./planner.js";

/** As the specification numbers them. Node has no such global. */
export const Usage = { MAP_READ: 1, COPY_SRC: 4, COPY_DST: 8, UNIFORM: 64, STORAGE: 128 } as const;

const RAISED_LIMITS = [
  "maxComputeInvocationsPerWorkgroup",
  "maxComputeWorkgroupSizeX",
  "maxComputeWorkgroupStorageSize",
  "maxStorageBuffersPerShaderStage",
  "maxStorageBufferBindingSize",
  "maxBufferSize",
] as const;

const OTHER_LIMITS = [
  "maxUniformBufferBindingSize",
  "maxUniformBuffersPerShaderStage",
  "maxDynamicUniformBuffersPerPipelineLayout",
  "maxComputeWorkgroupsPerDimension",
  "minStorageBufferOffsetAlignment",
  "minUniformBufferOffsetAlignment",
] as const;

/**
 * The descriptor, with whatever the adapter has that makes sorts faster or lets them be longer: subgroups,
 * larger workgroups and larger buffers. Sorts are as exact without it.
 */
export function accelerate(adapter: GPUAdapter, descriptor: GPUDeviceDescriptor = {}): GPUDeviceDescriptor {
  if (!("limits" in Object(adapter))) {
    throw new WgsortError("Device", "this needs a GPUAdapter: await requestAdapter(), which gives null where WebGPU has none");
  }
  const asked = membersOf(descriptor, ["label", "defaultQueue", "requiredFeatures", "requiredLimits"]);
  const features = new Set(asked.requiredFeatures);
  if (adapter.features.has("subgroups")) features.add("subgroups");
  const raised = Object.fromEntries(RAISED_LIMITS.map((name) => [name, adapter.limits[name]]));
  return { ...asked, requiredFeatures: [...features], requiredLimits: { ...asked.requiredLimits, ...raised } };
}

/** For the planner. */
export function describe({ adapterInfo: info, features, limits }: GPUDevice): object {
  return {
    name: `${info.vendor} ${info.architecture} ${info.description}`,
    isSoftware: info.isFallbackAdapter,
    subgroupWidths: [info.subgroupMinSize, info.subgroupMaxSize],
    features: [...features],
    limits: Object.fromEntries([...RAISED_LIMITS, ...OTHER_LIMITS].map((name) => [snakeCase(name), limits[name]])),
  };
}

/** Its contents, once the work that is already submitted is done. They last until it is destroyed. */
export async function mapForReading(buffer: GPUBuffer): Promise<ArrayBuffer> {
  try {
    await buffer.mapAsync(Usage.MAP_READ);
    return buffer.getMappedRange();
  } catch (error) {
    throw deviceError(error as Error);
  }
}
