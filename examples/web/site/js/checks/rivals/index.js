// Downloads the other libraries' sorts, when a race first needs them.

/** Each one's module, which has its library bundled. */
export const RIVALS = new Map([
  ["three.js", "three.js"],
  ["PlayCanvas", "playcanvas.js"],
]);

/** @type {Map<string, typeof import("./three.js")>} */
const downloaded = new Map();
let downloads = 0;

/** @param {string} name */
async function download(name) {
  // A browser remembers that an import failed or stalled, so each try has a URL of its own.
  const module = await import(`./${RIVALS.get(name)}?try=${++downloads}`).catch(() => {
    throw new Error("it could not be downloaded");
  });
  downloaded.set(name, module);
  return module;
}

/**
 * @param {string} name
 * @param {AbortSignal} stop
 * @returns {Promise<import("../race.js").Racer[]>}
 */
export function racersOf(name, stop) {
  stop.throwIfAborted();
  const start = async () => (downloaded.get(name) ?? (await download(name))).racers();
  return new Promise((resolve, reject) => {
    stop.addEventListener("abort", reject);
    start().then(resolve, reject);
  });
}
