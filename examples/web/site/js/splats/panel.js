// The first panel: ties the controls and the user's files to the viewer.

import { island } from "../island/index.js";
import { byId, find, formatCount, isHalted, isTiming, messageOf, notify } from "../page.js";
import { readScene } from "./file.js";
import { RECORD_BYTES } from "./format.js";
import { Viewer } from "./viewer.js";

const COUNTS = [20_000, 50_000, 100_000, 250_000, 500_000, 1_000_000, 2_000_000];

/**
 * @param {import("../wgsort_web.js").Gpu} gpu
 * @param {string | null} wanted How many splats the island starts with.
 * @returns {(gpu: import("../wgsort_web.js").Gpu) => void} Shows the same on another device.
 */
export function setUpSplats(gpu, wanted) {
  const { adapterInfo, limits } = gpu.device;
  const maxBytes = Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize);
  const maxSplats = Math.floor(maxBytes / RECORD_BYTES);
  const usual = adapterInfo.isFallbackAdapter ? 50_000 : matchMedia("(pointer: coarse)").matches ? 250_000 : 500_000;
  const asked = Number(wanted);
  const islandCount = Number.isInteger(asked) && asked > 0 && asked <= island.most ? asked : usual;

  const count = find("#count", HTMLSelectElement);
  const algorithm = find("#algorithm", HTMLSelectElement);
  const sorted = find("#sorted", HTMLInputElement);
  const picker = find("#file", HTMLInputElement);
  const viewer = new Viewer(gpu, find("#canvas", HTMLCanvasElement), (text) => {
    byId("sort-time").textContent = text;
  });
  let scene = island;
  /** @type {Promise<Uint8Array>} */
  let records;

  async function load() {
    const awaited = records;
    byId("loading").hidden = false;
    const loaded = await awaited;
    // The user may have chosen again meanwhile.
    if (awaited !== records || isHalted()) return;
    viewer.load(loaded, scene.bounds, algorithm.value);
    byId("loading").hidden = true;
  }

  function resample() {
    records = scene.records(Number(count.value));
    load();
  }

  /**
   * @param {import("./format.js").Scene} next
   * @param {number} chosen
   */
  function show(next, chosen) {
    scene = next;
    const counts = [...new Set([...COUNTS, chosen, scene.most])].filter((each) => each <= scene.most);
    counts.sort((a, b) => a - b);
    count.replaceChildren(...counts.map((each) => new Option(formatCount(each), String(each))));
    count.value = String(chosen);
    byId("scene-name").textContent = scene.name;
    byId("generate").hidden = scene === island;
    notify(scene.leftOut ? `Left out ${formatCount(scene.leftOut)} of the splats, which are not finite.` : undefined);
    resample();
  }

  /** @param {File | undefined} file */
  async function open(file) {
    if (!file || isHalted()) return;
    try {
      if (isTiming()) throw new Error("the sorts are being timed, so wait for that or stop it");
      byId("loading").hidden = false;
      const opened = await readScene(file, maxSplats);
      show(opened, opened.most);
      byId("show-splats").click();
    } catch (error) {
      byId("loading").hidden = true;
      notify(`Cannot open ${file.name}: ${messageOf(error)}.`);
    }
  }

  count.onchange = resample;
  algorithm.onchange = load;
  sorted.onchange = () => viewer.setSorted(sorted.checked);
  byId("generate").onclick = () => show(island, islandCount);
  byId("open").onclick = () => picker.click();
  picker.onchange = async () => {
    await open(picker.files?.[0]);
    // Or picking the same file again would not be a change.
    picker.value = "";
  };
  listenForDrops(open);

  // A reload may have kept the switch as it was.
  viewer.setSorted(sorted.checked);
  show(island, islandCount);
  if (wanted !== null && asked !== islandCount) {
    notify(`?splats= takes 1 to ${formatCount(island.most)}, not ${wanted}. Showing ${formatCount(usual)}.`);
  }
  return (other) => {
    viewer.moveTo(other);
    load();
  };
}

/** @param {(file: File | undefined) => void} open */
function listenForDrops(open) {
  const { classList } = document.body;
  addEventListener("dragover", (event) => {
    event.preventDefault();
    classList.add("dropping");
  });
  addEventListener("dragleave", () => classList.remove("dropping"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    classList.remove("dropping");
    open(event.dataTransfer?.files[0]);
  });
}
