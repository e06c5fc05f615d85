// Finds the page's elements, and shows messages.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 */
export function find(selector, type) {
  const element = document.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} at ${selector}`);
  return element;
}

/** @param {string} id */
export const byId = (id) => find(`#${id}`, HTMLElement);

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {number} count */
export const formatCount = (count) => count.toLocaleString("en");

/** @param {number} ms */
export function formatTime(ms) {
  const [value, unit] = ms >= 1000 ? [ms / 1000, "s"] : ms >= 1 ? [ms, "ms"] : [ms * 1000, "µs"];
  return `${Number(value.toPrecision(3))} ${unit}`;
}

/** Whether sorts are being timed, which drawing would disturb. */
export const isTiming = () => !byId("paused").hidden;

const TIMING_REFUSAL = "No file can be opened while the sorts are timed. Wait for that, or stop it.";

/** @param {boolean} timing */
export function setTiming(timing) {
  byId("paused").hidden = !timing;
  byId("canvas").inert = timing;
  for (const controls of document.querySelectorAll("aside fieldset")) controls.toggleAttribute("disabled", timing);
  if (!timing && byId("notice-text").textContent === TIMING_REFUSAL) notify();
}

/** If sorts are being timed, says that a file must wait, until it need not. */
export function refusedForTiming() {
  if (isTiming()) notify(TIMING_REFUSAL);
  return isTiming();
}

let halted = false;

/** Whether the demo has ended, so that nothing should touch the GPU any more. */
export const isHalted = () => halted;

/**
 * Shows a message that the user can dismiss, or with none hides it.
 * @param {string} [text]
 */
export function notify(text) {
  if (halted) return;
  byId("notice-text").textContent = text ?? "";
  byId("notice").hidden = text === undefined;
}

/**
 * Ends the demo. The first cause stays on the page, since later ones follow from it.
 * @param {string} text
 */
export function halt(text) {
  notify(text);
  halted = true;
  byId("dismiss").hidden = byId("loading").hidden = true;
  byId("about").hidden = !find("nav", HTMLElement).hidden;
  // The report may still be worth copying.
  for (const control of document.querySelectorAll("main :is(button, input, select):not(#copy)")) {
    control.toggleAttribute("disabled", true);
  }
}
