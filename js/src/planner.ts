// The Rust planner, as WebAssembly. `src/executor/` in the crate has the other side of these types.

import { type ErrorKind, type Fault, WgsortError, abridged } from "./error.js";

export interface Request {
  operation: "sort" | "scan" | "reduce" | "compact" | "gather" | "scatter" | "search" | "merge" | "dispatchArgs";
  description: object;
  device: object;
  /** For tests. */
  tuning?: [string, number][];
}

export interface Summary {
  text: string;
  scratchSize: number;
  /** With the gaps between rows. */
  items: number;
  rowLength: number;
  /** Whether the CPU counts the items, and the lines. */
  cpuCounts: [boolean, boolean, boolean];
  /** The most that those counts may be. */
  capacities: [number, number, number];
  needs: Need[];
  /** The spacing of uniforms in a buffer. */
  uniformSlot: number;
}

export interface Need {
  role: string;
  nth: number;
  bytes: number;
  /** With a gap after the last row. A bitmap has none, and may be longer by any amount. */
  paddedBytes: number | null;
  written: boolean;
  /** Of its numbers, if it must hold one kind. */
  type: string | null;
}

export interface Operand {
  role: string;
  nth: number;
  /** Operands in one buffer have the same number. */
  buffer: number;
  offset: number;
  size: number;
  bufferSize: number;
  isStorage: boolean;
  isUniform: boolean;
}

export interface Binding {
  owner: "caller" | "new" | "byteTable";
  nth: number;
  offset: number;
  size: number;
  layout: GPUBufferBindingLayout;
}

export interface Dispatch {
  label: string;
  file: string;
  code: string;
  bindings: Binding[];
  workgroups: number;
  /** Which of the CPU's counts its dynamic offsets carry. */
  cpuCount: 0 | 1 | 2 | null;
}

/** A word of one of the new buffers, which shows a fault when it is past the limit. */
export interface Note {
  nth: number;
  offset: number;
  /** The greatest of so many counts. */
  words: number;
  limit: number;
  cause: Fault["cause"];
  /** Whether the word is the number that needs room. */
  hasNumber: boolean;
  /** With `{}` in place of the word. */
  message: string;
}

export interface Steps {
  buffers: { kind: "scratch" | "state" | "params"; size: number; words?: number[] }[];
  dispatches: Dispatch[];
  status: Note[];
}

export class Planner {
  private constructor(
    private readonly module: WebAssembly.Module,
    private instance: WebAssembly.Instance | undefined,
  ) {}

  /** From gzipped bytes in base 64. Within a module, they need no bundler's help to be found. */
  static async load(packed: string): Promise<Planner> {
    const gzipped = new Blob([Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0))]);
    const wasm = await new Response(gzipped.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
    const { module, instance } = await WebAssembly.instantiate(wasm);
    return new Planner(module, instance);
  }

  summarize(request: Request): Summary {
    return this.plan(request) as Summary;
  }

  /** For `"apart"`, each operand is taken to have a buffer of its own. */
  lower(request: Request, operands: Operand[] | "apart"): Steps {
    return this.plan({ ...request, operands }) as Steps;
  }

  /** The answer is only good until the next call. */
  call(name: string, question: Uint8Array): Uint8Array {
    const { exports } = (this.instance ??= new WebAssembly.Instance(this.module));
    const message = (length: number): Uint8Array => {
      // This may replace the memory's buffer.
      const start = (exports.message as (length: number) => number)(length) >>> 0;
      return new Uint8Array((exports.memory as WebAssembly.Memory).buffer, start, length);
    };
    try {
      message(question.length).set(question);
      return message((exports[name] as () => number)());
    } catch (error) {
      // A trap, as when its stack overflows, leaves the instance's memory unfit for another call.
      this.instance = undefined;
      const remedy = "if an expression or a chain of `else if` in its WGSL is too long, split it with `let`, or use `switch`";
      throw new WgsortError("InvalidSort", `the planner failed on this description (${(error as Error).message}): ${remedy}`);
    }
  }

  private plan(request: object): unknown {
    const answer = this.call("plan", new TextEncoder().encode(JSON.stringify(request)));
    const outcome = JSON.parse(new TextDecoder().decode(answer)) as { error?: string; kind: ErrorKind; text: string };
    if (outcome.error !== undefined) throw new WgsortError(outcome.kind, inOurTerms(abridged(outcome.error)));
    return { ...outcome, text: inOurTerms(outcome.text) };
  }
}

export function snakeCase(name: string): string {
  return name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
}

const RUST_TERMS: [RegExp, string][] = [
  [/^.*`wasm-wgsl`$/, 'custom WGSL needs the larger planner: import Sorter from "wgsort/wgsl"'],
  [/wgsort::accelerate/g, "`accelerate`"],
  [/BufferUsages::/g, "GPUBufferUsage."],
  [/Features::SHADER_F16/g, 'the feature "shader-f16"'],
  [/Features::SHADER_INT64: .*/g, "64-bit integers, which WebGPU lacks: use vec2u"],
  [/Key::U8/g, 'the key "u8"'],
  [/\w+::([cg]pu)_(\w*count)/g, '`$2: "$1"`'],
  [/[A-Z]\w+::([a-z_]+)/g, "`$1`"],
];

/** The planner speaks of Rust's API. A quotation of the caller’s WGSL stays as it is. */
function inOurTerms(text: string): string {
  const translate = (line: string): string =>
    RUST_TERMS.reduce((so, [term, ours]) => so.replace(term, ours), line).replace(
      /\bmax_\w+|`\w+/g,
      (name) => name.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase()),
    );
  return text.includes("\n  ┌─") ? text : text.split("\n").map(translate).join("\n");
}
