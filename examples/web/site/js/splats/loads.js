// Keeps track of the scenes that are on their way, so that the one chosen last is the one that stays.

import { byId } from "../page.js";

/** @type {AbortController[]} Oldest first. */
let loads = [];

export const isLoading = () => loads.length > 0;

/**
 * Shows "Loading…" while `load` runs. Only its success cancels earlier loads: a refused file leaves them be.
 * @template T
 * @param {(signal: AbortSignal) => Promise<T>} load
 * @returns {Promise<T | undefined>} Nothing, if a later one has taken its place.
 */
export async function track(load) {
  const controller = new AbortController();
  loads.push(controller);
  byId("loading").hidden = false;
  try {
    const loaded = await load(controller.signal);
    controller.signal.throwIfAborted();
    for (const earlier of loads.splice(0, loads.indexOf(controller))) earlier.abort();
    return loaded;
  } catch (error) {
    if (!controller.signal.aborted) throw error;
  } finally {
    loads = loads.filter((each) => each !== controller);
    if (!isLoading()) byId("loading").hidden = true;
  }
}
