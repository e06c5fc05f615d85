// A worker that reads a file by PlayCanvas's splat-transform, and answers with .splat records.

import * as splatTransform from "@playcanvas/splat-transform";
import webpDecoder from "@playcanvas/splat-transform/lib/webp.wasm";
import { messageOf } from "../../page.js";
import { FORMATS, Refusal, checkCount } from "../format.js";
import { plainPly } from "./ply.js";
import { recordsOf } from "./records.js";

/** @typedef {{ file: Blob, format: keyof typeof FORMATS, maxSplats: number }} Job */

splatTransform.WebPCodec.wasmUrl = webpDecoder;
splatTransform.logger.setVerbosity("quiet");

/**
 * The layers that the splats' shapes and colours are in.
 * @param {splatTransform.FileInfo} info
 * @returns {splatTransform.ChunkLayer[]}
 */
function layersOf({ layers, extraColumns }) {
  if (!layers.includes("position") || !layers.includes("geometric")) {
    throw new Refusal("it has no Gaussian splats, which need a position, scales, a rotation and an opacity");
  }
  if (layers.includes("color")) return ["position", "geometric", "color"];
  const hasRgb = ["red", "green", "blue"].every((channel) => extraColumns.some(({ name }) => name === channel));
  if (!hasRgb) throw new Refusal("its splats have no colours, as f_dc or as red, green and blue");
  return ["position", "geometric", "other"];
}

/** @param {Job} job */
async function read({ file, format, maxSplats }) {
  const readable = format === "ply" ? await plainPly(file, (count) => checkCount(count, maxSplats)) : file;
  // By its URL the file is read in ranges, and need not fit in memory.
  const createSource = () => new splatTransform.UrlReadFileSystem().createSource(URL.createObjectURL(readable));
  const input = { filename: `scene.${format}`, inputFormat: format, fileSystem: { createSource } };
  const info = await splatTransform.readFileInfo(input);
  checkCount(info.numGaussians, maxSplats);
  const layers = new Set(layersOf(info));

  const pool = splatTransform.createChunkDataPool();
  const [source] = await splatTransform.readFile(input);
  const plain = await splatTransform.processSource(source, [{ kind: "filterBands", value: 0 }], pool);
  return recordsOf(await splatTransform.materializeToDataTable(plain, pool, layers));
}

onmessage = async (/** @type {MessageEvent<Job>} */ { data: job }) => {
  try {
    const buffer = await read(job);
    postMessage(buffer, { transfer: [buffer] });
  } catch (error) {
    const damage = `it is truncated or damaged, or is no ${FORMATS[job.format]} file (${messageOf(error)})`;
    postMessage(error instanceof Refusal ? error.message : damage);
  }
};
