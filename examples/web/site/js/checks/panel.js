// The second panel: runs the conformance cases and the benchmark, one at a time.

import { isLost } from "../device.js";
import { byId, formatCount, formatTime, isHalted, messageOf, setTiming } from "../page.js";
import { Cases } from "../wgsort_web.js";
import { benchmark } from "./bench.js";
import { FindingsView } from "./findings.js";
import { race } from "./race.js";

/**
 * @typedef {object} Run
 * @property {import("../wgsort_web.js").Gpu} gpu
 * @property {AbortSignal} stop
 * @property {(news: Partial<import("./findings.js").Findings>) => void} update
 */

/**
 * @param {Run} run
 * @param {boolean} quick
 * @param {string[]} only
 */
async function runCases({ gpu, stop, update }, quick, only) {
  const [cases, start] = [new Cases(gpu, quick, only), performance.now()];
  const list = `${formatCount(cases.total)} ${only.length > 0 ? "chosen " : quick ? "quick " : ""}cases`;
  /** @type {string[]} */
  const failures = [];
  let [judged, end] = [0, ""];
  const progress = () => ({ max: cases.total, value: judged });
  if (cases.unknown.length > 0) end = `?cases= names ${cases.unknown.join(" and ")}, which the list of cases does not have`;
  while (judged < cases.total && !end) {
    update({ verdict: { text: `Running: ${formatCount(judged)} of ${list}` }, progress: progress(), failures });
    const failed = await cases.runBatch();
    if (failed.length > 0 && (await isLost(gpu.device))) {
      end = "The GPU device was lost";
    } else {
      failures.push(...failed);
      judged = cases.done;
      if (judged < cases.total && (stop.aborted || isHalted())) end = "Stopped";
    }
  }
  const tally = `${formatCount(judged - failures.length)} of ${list} passed, ${failures.length} failed`;
  const text = `${end && `${end}: `}${tally}, in ${formatTime(performance.now() - start)}.`;
  const isClean = failures.length === 0 && ["", "Stopped"].includes(end);
  update({ verdict: { text, tone: !isClean ? "failed" : end ? "incomplete" : "passed" }, progress: progress(), failures });
  cases.free();
}

/**
 * @param {Run} run
 * @returns {Promise<string[]>} The rivals that did not run.
 */
async function timeSorts({ gpu, stop, update }) {
  const [rows, laps] = /** @type {[import("./bench.js").Row[], import("./race.js").Lap[]]} */ ([[], []]);
  update({ benchStatus: { text: "Running…" }, rows, laps });
  for await (const row of benchmark(gpu)) {
    rows.push(row);
    update({ benchStatus: { text: `Running: past ${formatCount(row.keys)} keys` }, rows });
    if (stop.aborted) return [];
  }
  update({ benchStatus: { text: "Running: the race" } });
  for await (const lap of race(gpu, stop)) {
    laps.push(lap);
    update({ laps });
    if (lap.racer === "wgsort" && lap.result !== "exact") throw new Error(`wgsort on ${lap.input}: ${lap.result}`);
    if (stop.aborted) break;
  }
  return [...new Set(laps.filter(({ ms }) => ms === undefined).map(({ racer }) => racer))];
}

/** @param {Run} run */
async function runBenchmark(run) {
  const { gpu, stop, update } = run;
  setTiming(true);
  try {
    const absent = await timeSorts(run);
    const sentences = [
      stop.aborted && "Stopped.",
      absent.length > 0 && `${absent.join(" and ")} did not run: the table says why.`,
      "Every result of wgsort's matched.",
      gpu.device.adapterInfo.isFallbackAdapter && "This adapter is software, so its times say nothing about a GPU.",
    ];
    const tone = stop.aborted || absent.length > 0 ? "incomplete" : "passed";
    update({ benchStatus: { text: sentences.filter(Boolean).join(" "), tone } });
  } catch (error) {
    const reason = (await isLost(gpu.device)) ? "the GPU device was lost" : messageOf(error);
    update({ benchStatus: { text: `Failed: ${reason}`, tone: "failed" } });
  }
  setTiming(false);
}

async function copyReport() {
  try {
    await navigator.clipboard.writeText(byId("report").textContent);
    byId("copied").textContent = "Copied.";
  } catch {
    getSelection()?.selectAllChildren(byId("report"));
    byId("copied").textContent = "The browser refused. The report is selected: copy it yourself.";
  }
}

/**
 * @param {import("../wgsort_web.js").Gpu} gpu
 * @param {string[]} only The groups and cases to run, if not all.
 * @returns {(gpu: import("../wgsort_web.js").Gpu) => void} Goes on with another device, and keeps each one's findings.
 */
export function setUpChecks(gpu, only) {
  const view = new FindingsView(gpu.device);
  if (only.length > 0) {
    byId("run-quick").textContent = "Run the chosen cases";
    byId("run-full").hidden = true;
  }
  /** @type {[start: string, stop: string, job: (run: Run) => Promise<void>][]} */
  const jobs = [
    // Chosen cases may come from any group.
    ["run-quick", "stop", (run) => runCases(run, only.length === 0, only)],
    ["run-full", "stop", (run) => runCases(run, false, only)],
    ["run-bench", "stop-bench", runBenchmark],
  ];
  /** @param {boolean} busy */
  function setBusy(busy) {
    for (const id of [...jobs.map(([start]) => start), "toggle-subgroups"]) byId(id).toggleAttribute("disabled", busy);
  }
  for (const [start, stop, job] of jobs) {
    byId(start).onclick = async () => {
      const [{ device }, stopper] = [gpu, new AbortController()];
      setBusy(true);
      Object.assign(byId(stop), { hidden: false, disabled: false, textContent: "Stop" });
      byId(stop).onclick = () => {
        stopper.abort();
        // What is on the GPU must end first.
        Object.assign(byId(stop), { disabled: true, textContent: "Stopping…" });
      };
      await job({ gpu, stop: stopper.signal, update: (news) => view.update(device, news) });
      byId(stop).hidden = true;
      setBusy(isHalted());
    };
  }
  byId("copy").onclick = copyReport;
  return (other) => {
    gpu = other;
    view.moveTo(gpu.device);
  };
}
