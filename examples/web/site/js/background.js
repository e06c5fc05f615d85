// Makes .splat records in a worker, so that the page stays responsive meanwhile.

/**
 * The worker answers with the records' buffer, or with a string that says why there are none.
 * @param {string} name Of the worker, for messages.
 * @param {URL} script
 * @param {unknown} job
 * @param {AbortSignal} signal
 * @returns {Promise<Uint8Array>}
 */
export async function recordsFromWorker(name, script, job, signal) {
  signal.throwIfAborted();
  const worker = new Worker(script, { type: "module" });
  try {
    return await new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
      worker.onmessage = ({ data }) => (typeof data === "string" ? reject(new Error(data)) : resolve(new Uint8Array(data)));
      worker.onerror = (event) => {
        // Or the page would take it for an error of its own.
        event.preventDefault();
        // An error with no message is that of a script that did not arrive.
        const reason = event.message ? `failed (${event.message})` : "could not be downloaded. Check the connection";
        reject(new Error(`${name} ${reason}`));
      };
      worker.postMessage(job);
    });
  } finally {
    worker.terminate();
  }
}
