export type ErrorKind = "InvalidSort" | "InvalidBuffer" | "Limit" | "OutOfMemory" | "Device";

/** Its message names the cause and, where there is one, the remedy. */
export class WgsortError extends Error {
  override name = "WgsortError";

  constructor(
    readonly kind: ErrorKind,
    message: string,
  ) {
    super(message);
  }
}

/** Runs `work`, and throws any error that it causes on the device. */
export async function catching<T>(device: GPUDevice, work: () => T): Promise<T> {
  // Memory comes first, since a failed allocation causes validation errors later on.
  const filters = ["validation", "out-of-memory"] as const;
  filters.forEach((filter) => device.pushErrorScope(filter));
  let outcome: T, caught;
  try {
    outcome = work();
  } finally {
    caught = Promise.all(filters.map(() => device.popErrorScope()));
  }
  const [memory, validation] = await caught;
  if (memory) throw new WgsortError("OutOfMemory", "the GPU is out of memory: free some, or sort fewer items");
  if (validation) throw deviceError(validation);
  return outcome;
}

export function deviceError(cause: { message: string }): WgsortError {
  return new WgsortError("Device", `the GPU device failed: ${cause.message || "it was lost or destroyed"}`);
}
