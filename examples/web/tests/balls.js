// One scene in each format: two opaque balls, red before blue. The camera starts on the side of −z.

import * as splatTransform from "@playcanvas/splat-transform";

/** @typedef {Record<string, number>} Row */

const BALLS = [
  { z: -0.1, rgb: [255, 0, 0] },
  { z: 0.1, rgb: [0, 0, 255] },
];

/** @param {number[]} numbers */
const floats = (numbers) => Buffer.from(new Float32Array(numbers).buffer);

export const splat = () =>
  Buffer.concat(BALLS.flatMap(({ z, rgb }) => [floats([0, 0, z, 1, 1, 1]), Buffer.from([...rgb, 255, 255, 128, 128, 128])]));

/** With one section, and no compression. */
export function ksplat() {
  const headers = new Uint32Array((4096 + 1024) / 4);
  headers.set([0x100, 1, 1, BALLS.length, BALLS.length]);
  headers.set([BALLS.length, BALLS.length], 4096 / 4);
  const records = BALLS.flatMap(({ z, rgb }) => [floats([0, 0, z, 1, 1, 1, 1, 0, 0, 0]), Buffer.from([...rgb, 255])]);
  return Buffer.concat([Buffer.from(headers.buffer), ...records]);
}

/**
 * @param {"f_dc" | "rgb"} colours
 * @returns {Row[]} The properties of a PLY file.
 */
export const rows = (colours = "f_dc") =>
  BALLS.map(({ z, rgb: [red, green, blue] }) => {
    const [f_dc_0, f_dc_1, f_dc_2] = [red, green, blue].map((channel) => (channel ? 2 : -2));
    const colour = /** @type {Row} */ (colours === "rgb" ? { red, green, blue } : { f_dc_0, f_dc_1, f_dc_2 });
    const shape = { scale_0: 0, scale_1: 0, scale_2: 0, rot_0: 3, rot_1: 0, rot_2: 0, rot_3: 0 };
    return { x: 0, y: 0, z, ...colour, opacity: 20, ...shape };
  });

/**
 * @param {Row[]} vertices
 * @param {{ ascii?: boolean, rewrite?: (header: string) => string }} [options]
 */
export function ply(vertices = rows(), { ascii = false, rewrite = (header) => header } = {}) {
  /** @param {string} name */
  const isByte = (name) => ["red", "green", "blue"].includes(name);
  const properties = Object.keys(vertices[0]).map((name) => `property ${isByte(name) ? "uchar" : "float"} ${name}\n`);
  const format = ascii ? "ascii" : "binary_little_endian";
  const header = `ply\nformat ${format} 1.0\nelement vertex ${vertices.length}\n${properties.join("")}end_header\n`;
  const body = vertices.flatMap((row) =>
    ascii
      ? Buffer.from(`${Object.values(row).join(" ").replace("Infinity", "inf").replace("NaN", "nan")}\n`)
      : Object.entries(row).map(([name, value]) => (isByte(name) ? Buffer.from([value]) : floats([value]))),
  );
  return Buffer.concat([Buffer.from(rewrite(header)), ...body]);
}

/**
 * As splat-transform writes it.
 * @param {string} filename Its ending names the format.
 * @param {number} harmonics How many higher coefficients it has.
 */
export async function converted(filename, harmonics) {
  const higher = Object.fromEntries(Array.from({ length: harmonics }, (_, nth) => [`f_rest_${nth}`, 0.5]));
  splatTransform.logger.setVerbosity("quiet");
  splatTransform.WorkerQueue.maxWorkers = 0;
  const [fileSystem, written] = [new splatTransform.MemoryReadFileSystem(), new splatTransform.MemoryFileSystem()];
  fileSystem.set("balls.ply", ply(rows().map((row) => ({ ...row, ...higher }))));
  const [source] = await splatTransform.readFile({ filename: "balls.ply", inputFormat: "ply", fileSystem });
  const [outputFormat, pool] = [splatTransform.getOutputFormat(filename, {}), splatTransform.createChunkDataPool()];
  await splatTransform.writeSource({ filename, outputFormat, source, pool, options: {} }, written);
  return Buffer.concat([...written.results.values()]);
}
