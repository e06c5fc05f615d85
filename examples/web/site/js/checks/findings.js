// Keeps what the checks found on each device, and shows that of the one in use.

import { byId, find } from "../page.js";
import { plot } from "./plot.js";
import { cellsOf, report } from "./report.js";

/** @typedef {{ text: string, tone?: "passed" | "incomplete" | "failed" }} Status It has no tone until it is final. */

/**
 * @typedef {object} Findings
 * @property {Status} verdict
 * @property {{ value: number, max: number }} [progress]
 * @property {string[]} failures
 * @property {Status} benchStatus
 * @property {import("./bench.js").Row[]} rows
 * @property {import("./race.js").Lap[]} laps
 */

/** @type {Findings} */
const NOTHING = { verdict: { text: "" }, failures: [], benchStatus: { text: "" }, rows: [], laps: [] };

/** @type {(id: string, status: Status) => void} */
const showStatus = (id, { text, tone = "" }) => void Object.assign(byId(id), { textContent: text, className: tone });

/** @param {import("./race.js").Lap} lap */
function tableRow(lap) {
  const row = document.createElement("tr");
  for (const textContent of cellsOf(lap)) Object.assign(row.insertCell(), { textContent });
  return row;
}

export class FindingsView {
  /** @type {Map<GPUDevice, Findings>} */
  #found = new Map();
  #device;

  /** @param {GPUDevice} device */
  constructor(device) {
    this.#device = device;
    this.update(device, {});
    new ResizeObserver(() => this.#plot()).observe(byId("checks"));
  }

  /** @param {GPUDevice} device */
  moveTo(device) {
    this.#device = device;
    this.update(device, {});
  }

  /**
   * @param {GPUDevice} device
   * @param {Partial<Findings>} news
   */
  update(device, news) {
    this.#found.set(device, { ...this.#of(device), ...news });
    const { verdict, progress, failures, benchStatus, laps } = this.#of(this.#device);
    showStatus("verdict", verdict);
    Object.assign(byId("progress"), { hidden: !progress }, progress);
    byId("failures").textContent = failures.join("\n");
    byId("failures").hidden = failures.length === 0;
    showStatus("bench-status", benchStatus);
    byId("laps").replaceChildren(...laps.map(tableRow));
    byId("race").hidden = laps.length === 0;
    byId("report").textContent = report(this.#found);
    byId("copied").textContent = "";
    this.#plot();
  }

  /** @param {GPUDevice} device */
  #of(device) {
    return this.#found.get(device) ?? NOTHING;
  }

  #plot() {
    plot(find("#plot", SVGSVGElement), this.#of(this.#device).rows);
  }
}
