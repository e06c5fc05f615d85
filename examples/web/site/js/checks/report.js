// The checks' findings as plain text, to paste into a bug report.

import { describeAdapter, describeSubgroups } from "../device.js";
import { formatCount, formatTime } from "../page.js";

/** @typedef {import("./findings.js").Findings} Findings */

/** @param {string[]} cells */
const tableRow = (cells) => cells.map((cell) => cell.padStart(16)).join("").slice(6);

/** @param {import("./race.js").Lap} lap */
export const cellsOf = ({ input, racer, ms, result }) => [input, racer, ms === undefined ? "" : formatTime(ms), result];

/**
 * @param {GPUDevice} device
 * @param {Findings} findings
 */
function section(device, { verdict, failures, benchStatus, rows, laps }) {
  const table = rows.map(({ keys, resident, roundTrip, browser }) =>
    tableRow([formatCount(keys), ...[resident, roundTrip, browser].map(formatTime)]),
  );
  if (rows.length > 0) table.unshift(tableRow(["u32 keys", "on the GPU", "there and back", "browser's sort"]));
  return [
    `Adapter: ${describeAdapter(device)}`,
    `Subgroups: ${describeSubgroups(device)}`,
    `Cases: ${verdict.text || "not run"}`,
    ...failures.map((failure) => `FAILED ${failure}`),
    `Times: ${benchStatus.text || "not run"}`,
    ...table,
    ...laps.map((lap) => cellsOf(lap).filter(Boolean).join(": ")),
  ].join("\n");
}

/** @param {Map<GPUDevice, Findings>} found */
export function report(found) {
  const sections = [...found].map(([device, findings]) => section(device, findings));
  return [`wgsort in a browser\nBrowser: ${navigator.userAgent}`, ...sections].join("\n\n");
}
