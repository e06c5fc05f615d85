// Reads back what an operation's steps have noted on the GPU.

import { Usage, mapForReading } from "./device.js";
import { type Fault, WgsortError, catching } from "./error.js";
import type { Note } from "./planner.js";

/** With the buffer that holds its word. */
export type BoundNote = Note & { buffer: GPUBuffer };

/** Throws the faults. The copy is submitted within this call, so later runs do not change the answer. */
export async function checkStatus(device: GPUDevice, notes: BoundNote[]): Promise<void> {
  if (notes.length === 0) return;
  const starts = notes.reduce((starts, { words }, nth) => [...starts, starts[nth] + words], [0]);
  let readback: GPUBuffer | undefined;
  try {
    const words = await catching(device, () => {
      const words = (readback = device.createBuffer({ label: "wgsort status", size: 4 * starts[notes.length], usage: Usage.MAP_READ | Usage.COPY_DST }));
      const encoder = device.createCommandEncoder({ label: "wgsort status" });
      notes.forEach((note, nth) => encoder.copyBufferToBuffer(note.buffer, note.offset, words, 4 * starts[nth], 4 * note.words));
      device.queue.submit([encoder.finish()]);
      return words;
    });
    const all = new Uint32Array(await mapForReading(words));
    refuseFaults(notes, notes.map((_, nth) => all.subarray(starts[nth], starts[nth + 1]).reduce((a, b) => Math.max(a, b))));
  } finally {
    readback?.destroy();
  }
}

function refuseFaults(notes: Note[], words: number[]): void {
  const found = notes.map((note, nth) => ({ ...note, word: words[nth] })).filter(({ word, limit }) => word > limit);
  if (found.length === 0) return;
  const faults = found.map(({ cause, hasNumber, word }): Fault => (hasNumber ? { cause, needed: word } : { cause }));
  throw new WgsortError("InvalidData", found.map(({ message, word }) => message.replace("{}", `${word}`)).join("; "), faults);
}
