// Starts the demo, and switches between its two panels.

import { setUpChecks } from "./checks/panel.js";
import { describeAdapter, describeSubgroups, openGpu } from "./device.js";
import { byId, find, halt, messageOf, notify } from "./page.js";
import { setUpSplats } from "./splats/panel.js";

const options = new URLSearchParams(location.search);
const toggle = byId("toggle-subgroups");
const chosenCases = options.get("cases")?.match(/[^,\s]+/g) ?? [];
const allowsSubgroups = () => options.get("subgroups") !== "off";

/** @param {GPUDevice} device */
function showDevice(device) {
  byId("adapter").textContent = describeAdapter(device);
  byId("subgroups").textContent = describeSubgroups(device);
  toggle.textContent = allowsSubgroups() ? "turn off" : "allow";
  toggle.hidden = allowsSubgroups() && !device.features.has("subgroups");
}

/** @param {string} wanted */
function showPanel(wanted) {
  for (const panel of ["splats", "checks"]) {
    byId(panel).hidden = panel !== wanted;
    byId(`show-${panel}`).setAttribute("aria-pressed", String(panel === wanted));
  }
}

addEventListener("error", ({ message }) => halt(`The demo stopped: ${message}`));
addEventListener("unhandledrejection", ({ reason }) => halt(`The demo stopped: ${messageOf(reason)}`));
byId("dismiss").onclick = () => notify();
byId("show-splats").onclick = () => showPanel("splats");
byId("show-checks").onclick = () => showPanel("checks");

const gpu = await openGpu(allowsSubgroups());
if (gpu) {
  showDevice(gpu.device);
  const panels = [setUpSplats(gpu, options.get("splats")), setUpChecks(gpu, chosenCases)];
  // A device's features are fixed, so the panels move to a second one.
  const devices = new Map([[allowsSubgroups(), Promise.resolve(/** @type {typeof gpu | undefined} */ (gpu))]]);
  toggle.onclick = async () => {
    options.set("subgroups", allowsSubgroups() ? "off" : "on");
    history.replaceState(null, "", `?${options}`);
    if (!devices.has(allowsSubgroups())) devices.set(allowsSubgroups(), openGpu(allowsSubgroups()));
    const wanted = allowsSubgroups();
    const other = await devices.get(wanted);
    if (!other || wanted !== allowsSubgroups()) return;
    showDevice(other.device);
    for (const moveTo of panels) moveTo(other);
  };
  showPanel(options.get("panel") === "checks" ? "checks" : "splats");
  find("nav", HTMLElement).hidden = false;
}
