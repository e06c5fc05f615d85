// Draws the benchmark's times on logarithmic axes.

import { formatCount, formatTime } from "../page.js";

const SERIES = /** @type {const} */ (["browser", "roundTrip", "resident"]);
const MARGIN = { left: 56, right: 20, top: 10, bottom: 42 };

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @param {number} keys */
const abbreviate = (keys) => (keys >= 2 ** 20 ? `${keys / 2 ** 20}M` : `${keys / 2 ** 10}K`);

/**
 * @param {SVGSVGElement} svg
 * @param {import("./bench.js").Row[]} rows Each has four times the keys of the one before.
 */
export function plot(svg, rows) {
  svg.replaceChildren();
  if (rows.length === 0) return;
  // An empty plot is not shown, and so has no size.
  svg.append(shape("g", {}));
  // Nor has one on a hidden panel, which is plotted again when it is shown.
  if (svg.clientWidth === 0) return;
  const [right, bottom] = [svg.clientWidth - MARGIN.right, svg.clientHeight - MARGIN.bottom];
  const powers = rows.flatMap((row) => SERIES.map((series) => Math.log10(row[series])));
  const [low, high] = [Math.floor(Math.min(...powers)), Math.floor(Math.max(...powers)) + 1];
  /** @param {number} nth */
  const x = (nth) => MARGIN.left + 10 + (nth / Math.max(rows.length - 1, 1)) * (right - MARGIN.left - 10);
  /** @param {number} ms */
  const y = (ms) => bottom - ((Math.log10(ms) - low) / (high - low)) * (bottom - MARGIN.top);

  for (let power = low; power <= high; power++) {
    const level = y(10 ** power);
    svg.append(
      shape("line", { x1: MARGIN.left, x2: right, y1: level, y2: level }),
      shape("text", { x: MARGIN.left - 8, y: level + 4, "text-anchor": "end" }, formatTime(10 ** power)),
    );
  }
  const centred = { "text-anchor": "middle" };
  svg.append(
    ...rows.map((row, nth) => shape("text", { x: x(nth), y: bottom + 18, ...centred }, abbreviate(row.keys))),
    shape("text", { x: (MARGIN.left + right) / 2, y: bottom + 37, ...centred }, "Keys. Lower is faster."),
  );
  for (const series of SERIES) {
    const points = rows.map((row, nth) => [x(nth), y(row[series])]);
    const dots = points.map(([cx, cy], nth) => {
      const tip = `${formatCount(rows[nth].keys)} keys: ${formatTime(rows[nth][series])}`;
      return shape("circle", { cx, cy, r: 3.5 }, shape("title", {}, tip));
    });
    svg.append(shape("g", { class: series }, shape("polyline", { points: points.join(" ") }), ...dots));
  }
}
