// The first panel: ties the controls and the user's files to the viewer.

import { island } from "../island/index.js";
import { byId, find, formatCount, isHalted, messageOf, notify, refusedForTiming } from "../page.js";
import { readScene } from "./file.js";
import { RECORD_BYTES } from "./format.js";
import { isLoading, track } from "./loads.js";
import { Viewer } from "./viewer.js";

/** @typedef {import("./format.js").Scene} Scene */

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
  /** @type {{ scene: Scene, chosen: number, records?: Uint8Array }} */
  let shown = { scene: island, chosen: islandCount };

  function draw() {
    if (shown.records && !isHalted()) viewer.load(shown.records, shown.scene.bounds, algorithm.value);
  }

  function showChoice() {
    const { scene, chosen } = shown;
    const counts = [...new Set([...COUNTS, chosen, scene.most])].filter((each) => each <= scene.most);
    counts.sort((a, b) => a - b);
    count.replaceChildren(...counts.map((each) => new Option(formatCount(each), String(each))));
    count.value = String(chosen);
    byId("scene-name").textContent = scene.name;
    byId("generate").hidden = scene === island;
  }

  /**
   * The old scene stays until the new one is ready, and for good if that fails.
   * @param {string} action What a message says cannot be done.
   * @param {(signal: AbortSignal) => Promise<Scene>} getScene
   * @param {number} [wantedCount] All of its splats, if absent.
   */
  async function change(action, getScene, wantedCount) {
    notify();
    const next = await track(async (signal) => {
      const scene = await getScene(signal);
      const chosen = wantedCount ?? scene.most;
      return { scene, chosen, records: await scene.records(chosen, signal) };
    }).catch((error) => notify(`Cannot ${action}: ${messageOf(error)}.`));
    if (next) {
      const { leftOut } = next.scene;
      if (leftOut && next.scene !== shown.scene) notify(`Left out ${formatCount(leftOut)} of the splats, which are not finite.`);
      shown = next;
      draw();
    }
    if (next || !isLoading()) showChoice();
  }

  /** @type {(scene: Scene, chosen: number) => Promise<void>} */
  const show = (scene, chosen) => change(`show ${formatCount(chosen)} splats`, async () => scene, chosen);

  /** @param {File | undefined} file */
  function open(file) {
    if (!file || isHalted() || refusedForTiming()) return;
    byId("show-splats").click();
    change(`open ${file.name}`, (signal) => readScene(file, maxSplats, signal));
  }

  count.onchange = () => show(shown.scene, Number(count.value));
  algorithm.onchange = draw;
  sorted.onchange = () => viewer.setSorted(sorted.checked);
  byId("generate").onclick = () => show(island, islandCount);
  byId("open").onclick = () => picker.click();
  picker.onchange = () => {
    open(picker.files?.[0]);
    // Or picking the same file again would not be a change.
    picker.value = "";
  };
  listenForDrops(open);
  markWhatIsBelow(find("aside", HTMLElement));

  // A reload may have kept the switch as it was.
  viewer.setSorted(sorted.checked);
  showChoice();
  show(island, islandCount);
  if (wanted !== null && asked !== islandCount) {
    notify(`?splats= takes 1 to ${formatCount(island.most)}, not ${wanted}. Showing ${formatCount(usual)}.`);
  }
  return (other) => {
    viewer.moveTo(other);
    draw();
  };
}

/**
 * Phones draw no scroll bar, so a card that is cut off says that there is more.
 * @param {HTMLElement} card
 */
function markWhatIsBelow(card) {
  const mark = () => card.classList.toggle("cut-off", card.scrollHeight - card.scrollTop > card.clientHeight + 8);
  card.onscroll = mark;
  const sizes = new ResizeObserver(mark);
  for (const part of [card, ...card.children]) sizes.observe(part);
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
