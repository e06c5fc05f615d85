import type { BoundSort } from "./bound.js";
import type { Buffers, Operands, Slice } from "./descriptions.js";
import { Usage } from "./device.js";
import type { Engine } from "./engine.js";
import { WgsortError } from "./error.js";
import { OPERANDS, OPTIONS, membersOf } from "./members.js";
import { type Need, type Operand, type Planner, type Request, type Summary, snakeCase } from "./planner.js";

/** The steps of one operation on one device. It can be bound to any number of sets of buffers. */
export class Plan {
  readonly #planner: Planner;
  readonly #engine: Engine;
  readonly #request: Request;
  readonly #summary: Summary;

  /** @internal */
  constructor(planner: Planner, engine: Engine, request: Request) {
    this.#planner = planner;
    this.#engine = engine;
    try {
      // The caller may change the description later.
      this.#request = { ...request, description: copyOf(request.description) };
    } catch (error) {
      throw new WgsortError("InvalidSort", `a description holds only plain data: ${(error as Error).message}`);
    }
    this.#summary = planner.summarize(this.#request);
  }

  /** The bytes of working memory that it needs, whether it allocates them or is given `scratch`. */
  get scratchSize(): number {
    return this.#summary.scratchSize;
  }

  /** Compiles its pipelines with no buffers, so that a later `bind` does not wait for them. */
  async compile(): Promise<void> {
    await this.#engine.compile(this.#planner.lower(this.#request, "apart").dispatches);
  }

  /** Checks the buffers, compiles what the sorter lacks, and allocates scratch unless some is given. */
  async bind(buffers: Buffers): Promise<BoundSort> {
    const given: GPUBuffer[] = [];
    const operands = Object.entries(membersOf(buffers, OPERANDS)).flatMap(([name, slices]: [string, Buffers["values"]]) =>
      listOf(slices).map((slice, nth) => ({ role: roleOf(name), nth, ...locate(name, slice, given) })),
    );
    return this.#engine.bind(this.#summary, this.#planner.lower(this.#request, operands), given);
  }

  /** @internal With the checks that typed arrays always get. */
  onArrays(): Plan {
    if (!["search", "merge"].includes(this.#request.operation)) return this;
    return new Plan(this.#planner, this.#engine, { ...this.#request, description: { ...this.#request.description, checkOrder: true } });
  }

  /** @internal */
  get device(): GPUDevice {
    return this.#engine.device;
  }

  /** @internal */
  need(name: string, nth: number): Need | undefined {
    return this.#summary.needs.find((need) => need.role === roleOf(name) && need.nth === nth);
  }

  /** @internal */
  get summary(): Summary {
    return this.#summary;
  }

  /** Its strategy, why that is slow if it is, and its steps. The words may change. */
  toString(): string {
    return this.#summary.text;
  }
}

function copyOf(description: object): object {
  const plainObjects = new Map<object, object>();
  const plain = (name: string, value: unknown): unknown => {
    refuseWhatIsLost(name, value);
    if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
    // With one copy of each, JSON still finds a cycle.
    if (!plainObjects.has(value)) plainObjects.set(value, membersOf(value, OPTIONS));
    return plainObjects.get(value);
  };
  return (JSON.parse(JSON.stringify({ description }, plain)) as Pick<Request, "description">).description;
}

/** JSON would drop these, make them null, or spell out each item. */
function refuseWhatIsLost(name: string, value: unknown): void {
  if (ArrayBuffer.isView(value)) throw new Error(`\`${name}\` is a typed array: describe it here, and give it to \`run\``);
  if (typeof value === "function") throw new Error(`\`${name}\` is a function, and the GPU takes only WGSL`);
  if (typeof value === "number" && !Number.isFinite(value)) throw new Error(`\`${name}\` is ${value}`);
}

function roleOf(name: string): string {
  if (name.includes("_")) throw new WgsortError("InvalidBuffer", `\`${name}\` is not an operand: write it in camel case`);
  return snakeCase(name);
}

function listOf<T>(operands: Operands<T>["values"]): readonly T[] {
  return [operands ?? []].flat() as T[];
}

/** The same roles, each with what `change` makes of its operands. @internal */
export function mapOperands<T, U>(operands: Operands<T>, change: (operand: T, name: string, nth: number) => U): Operands<U> {
  const entries = Object.entries(membersOf(operands, OPERANDS)) as [string, Operands<T>["values"]][];
  return Object.fromEntries(entries.map(([name, own]) => [name, listOf(own).map((one, nth) => change(one, name, nth))]));
}

/** Adds the slice's buffer to `given`, if it is new. */
function locate(name: string, slice: Slice, given: GPUBuffer[]): Omit<Operand, "role" | "nth"> {
  const refuse = (why: string): never => {
    throw new WgsortError("InvalidBuffer", `\`${name}\` ${why}`);
  };
  const part = Object(slice) as Partial<Exclude<Slice, GPUBuffer>>;
  const buffer = part.buffer ?? (part as GPUBuffer);
  const hasOthers = (): boolean => Object.keys(membersOf(part, [])).some((field) => !["buffer", "offset", "size"].includes(field));
  if (typeof buffer.usage !== "number" || (buffer !== part && hasOthers())) refuse("must be a GPUBuffer, or { buffer, offset, size }");
  if (buffer.mapState !== "unmapped") refuse("is mapped: unmap it first");
  const { offset = 0, size = buffer.size - offset } = part;
  if (![offset, size].every((bytes) => Number.isInteger(bytes) && bytes >= 0) || offset + size > buffer.size) {
    refuse(`has offset ${offset} and size ${size}, which do not lie within its buffer of ${buffer.size} bytes`);
  }
  if (!given.includes(buffer)) given.push(buffer);
  const [isStorage, isUniform] = [Usage.STORAGE, Usage.UNIFORM].map((usage) => (buffer.usage & usage) !== 0);
  return { buffer: given.indexOf(buffer), offset, size, bufferSize: buffer.size, isStorage, isUniform };
}
