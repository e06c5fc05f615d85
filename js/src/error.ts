export type ErrorKind = "InvalidSort" | "InvalidBuffer" | "InvalidData" | "Limit" | "OutOfMemory" | "Device";

/** Something wrong with an operation's data, which only the GPU can find out. */
export interface Fault {
  cause: "OffsetsFall" | "RangesOverlap" | "EndPastCapacity" | "CountPastCapacity" | "LineCountPastCapacity" | "LineTooShort"
    | "TooManyRuns" | "IndexOutOfRange" | "StringOutOfBounds" | "ComparisonCutShort"
    | "OtherCountPastCapacity" | "QueriesPastCapacity" | "NotSorted" | "OtherNotSorted";
  /** The count or the number of runs that did not fit, if that is the cause. */
  needed?: number;
}

/** Its message names the cause and, where there is one, the remedy. */
export class WgsortError extends Error {
  override name = "WgsortError";

  constructor(
    readonly kind: ErrorKind,
    message: string,
    /** What the GPU found, if the kind is `InvalidData`. */
    readonly faults: readonly Fault[] = [],
  ) {
    super(abridged(message));
  }
}

/** A message may quote what the caller gave, which can have any length. The cause is at its start, and the remedy at its end. */
export function abridged(message: string): string {
  const cut = (text: string, edge: number): string => (text.length > 2 * edge + 3 ? `${text.slice(0, edge)} … ${text.slice(-edge)}` : text);
  return cut(message.split("\n").map((line) => cut(line, 200)).join("\n"), 1000);
}

/** Why each device that has been used was lost, once it is. */
const losses = new WeakMap<GPUDevice, GPUDeviceLostInfo | undefined>();

/** Runs `work`, and throws any error that it causes on the device, or the device's loss. */
export async function catching<T>(device: GPUDevice, work: () => T): Promise<T> {
  // A lost device reports no error. It only says, some time before it answers again, that it is lost.
  if (!losses.has(device)) {
    losses.set(device, undefined);
    void device.lost.then((loss) => losses.set(device, loss));
  }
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
  const loss = losses.get(device);
  if (loss) throw deviceError(loss);
  if (memory) throw new WgsortError("OutOfMemory", "the GPU is out of memory: free some, or sort fewer items");
  if (validation) throw deviceError(validation);
  return outcome;
}

export function deviceError(cause: { message: string }): WgsortError {
  return new WgsortError("Device", `the GPU device failed: ${cause.message || "it was lost or destroyed"}`);
}
