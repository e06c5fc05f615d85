// Starts the demo, and switches between its two panels.

import { setUpChecks } from "./checks/panel.js";
import { describeAdapter, describeSubgroups, openGpu } from "./device.js";
import { byId, find, halt, messageOf, notify } from "./page.js";
import { setUpSplats } from "./splats/panel.js";

const options = new URLSearchParams(location.search);
const allowSubgroups = options.get("subgroups") !== "off";

/** @param {GPUDevice} device */
function showDevice(device) {
  byId("adapter").textContent = describeAdapter(device);
  byId("subgroups").textContent = describeSubgroups(device);
  const toggled = new URLSearchParams(options);
  toggled.set("subgroups", allowSubgroups ? "off" : "on");
  const link = find("#toggle-subgroups", HTMLAnchorElement);
  link.href = `?${toggled}`;
  link.textContent = allowSubgroups ? "turn off" : "allow";
  link.hidden = allowSubgroups && !device.features.has("subgroups");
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

const gpu = await openGpu(allowSubgroups);
if (gpu) {
  showDevice(gpu.device);
  setUpSplats(gpu, Number(options.get("splats")));
  setUpChecks(gpu, options.get("cases")?.split(",") ?? []);
  showPanel(options.get("panel") === "checks" ? "checks" : "splats");
  find("nav", HTMLElement).hidden = false;
}
