// The second panel: runs the conformance cases and the benchmark, one at a time.

import { byId, find, formatCount, formatTime, isHalted, messageOf } from "../page.js";
import { Cases } from "../wgsort_web.js";
import { benchmark } from "./bench.js";
import { plot } from "./plot.js";
import { report } from "./report.js";

/**
 * @param {import("../wgsort_web.js").Gpu} gpu
 * @param {string[]} only The groups and cases to run, if not all.
 */
export function setUpChecks(gpu, only) {
  /** @type {import("./report.js").Findings} */
  const findings = { verdict: "", failures: [], benchStatus: "", rows: [] };
  const progress = find("#progress", HTMLProgressElement);
  const drawPlot = () => plot(find("#plot", SVGSVGElement), findings.rows);
  let stopped = false;

  /** @param {Partial<typeof findings>} news */
  function update(news) {
    Object.assign(findings, news);
    byId("verdict").textContent = findings.verdict;
    byId("failures").textContent = findings.failures.join("\n");
    byId("failures").hidden = findings.failures.length === 0;
    byId("bench-status").textContent = findings.benchStatus;
    byId("report").textContent = report(gpu.device, findings);
    byId("copied").textContent = "";
    drawPlot();
  }

  /** @param {boolean} quick */
  async function runCases(quick) {
    const [cases, start] = [new Cases(gpu, quick, only), performance.now()];
    const list = `${formatCount(cases.total)} ${only.length > 0 ? "chosen " : quick ? "quick " : ""}cases`;
    /** @type {string[]} */
    const failures = [];
    stopped = byId("stop").hidden = progress.hidden = false;
    progress.max = cases.total;
    progress.value = 0;
    byId("verdict").className = "";
    while (cases.done < cases.total && !stopped && !isHalted()) {
      update({ verdict: `Running: ${formatCount(cases.done)} of ${list}`, failures });
      failures.push(...(await cases.runBatch()));
      progress.value = cases.done;
    }
    const finished = cases.done === cases.total;
    const tally = `${formatCount(cases.done - failures.length)} of ${list} passed, ${failures.length} failed`;
    update({ verdict: `${finished ? "" : "Stopped: "}${tally}, in ${formatTime(performance.now() - start)}.` });
    byId("verdict").className = failures.length > 0 ? "failed" : finished && cases.total > 0 ? "passed" : "";
    byId("stop").hidden = true;
    cases.free();
  }

  async function runBenchmark() {
    byId("bench-status").className = "";
    update({ benchStatus: "Running…", rows: [] });
    try {
      for await (const row of benchmark(gpu)) update({ rows: [...findings.rows, row] });
      const software = gpu.device.adapterInfo.isFallbackAdapter;
      const caveat = software ? " This adapter is software, so its times say nothing about a GPU." : "";
      update({ benchStatus: `Every result matched.${caveat}` });
      byId("bench-status").className = "passed";
    } catch (error) {
      update({ benchStatus: `Failed: ${messageOf(error)}` });
      byId("bench-status").className = "failed";
    }
  }

  const jobs = { "run-quick": () => runCases(true), "run-full": () => runCases(false), "run-bench": runBenchmark };
  /** @param {boolean} busy */
  const setBusy = (busy) => Object.keys(jobs).forEach((id) => byId(id).toggleAttribute("disabled", busy));
  for (const [id, job] of Object.entries(jobs)) {
    byId(id).onclick = async () => {
      setBusy(true);
      await job();
      setBusy(isHalted());
    };
  }
  byId("stop").onclick = () => {
    stopped = true;
  };
  byId("copy").onclick = async () => {
    try {
      await navigator.clipboard.writeText(report(gpu.device, findings));
      byId("copied").textContent = "Copied.";
    } catch {
      getSelection()?.selectAllChildren(byId("report"));
      byId("copied").textContent = "The browser refused. The report is selected: copy it yourself.";
    }
  };
  new ResizeObserver(drawPlot).observe(byId("checks"));
  update({});
}
