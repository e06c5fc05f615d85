// Turns the mouse, fingers and keys into orbits and zooms.

/** @type {Record<string, [yaw: number, pitch: number, zoom: number] | undefined>} */
const KEYS = {
  ArrowLeft: [-0.1, 0, 1],
  ArrowRight: [0.1, 0, 1],
  ArrowUp: [0, -0.1, 1],
  ArrowDown: [0, 0.1, 1],
  "+": [0, 0, 0.9],
  "=": [0, 0, 0.9],
  "-": [0, 0, 1.1],
};

/**
 * @param {HTMLCanvasElement} canvas
 * @param {(yaw: number, pitch: number, zoom: number) => void} move
 */
export function listenForGestures(canvas, move) {
  /** @type {Map<number, PointerEvent>} */
  const pointers = new Map();
  /** @type {(a: PointerEvent, b: PointerEvent) => number} */
  const gap = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) || 1;

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
  canvas.onpointermove = (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    pointers.set(event.pointerId, event);
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    if (other) {
      move(0, 0, gap(last, other) / gap(event, other));
    } else {
      const perPixel = Math.PI / Math.min(canvas.clientWidth, canvas.clientHeight);
      move((event.clientX - last.clientX) * perPixel, (event.clientY - last.clientY) * perPixel, 1);
    }
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A pinch on a trackpad comes as small steps of the wheel, with Ctrl.
    move(0, 0, Math.exp(pixels * (event.ctrlKey ? 0.01 : 0.0012)));
  };

  // A menu keeps its arrows for someone who reaches it by the keyboard.
  let cameByPointer = false;
  addEventListener("pointerdown", () => (cameByPointer = true));
  window.onkeydown = (event) => {
    if (event.key === "Tab") cameByPointer = false;
    const step = KEYS[event.key];
    if (!step || event.ctrlKey || event.metaKey || event.altKey) return;
    // The other panel scrolls by the arrows.
    if (canvas.clientWidth === 0 || canvas.inert) return;
    if (event.target instanceof HTMLSelectElement) {
      if (!cameByPointer && event.key.startsWith("Arrow")) return;
      if (cameByPointer) event.target.blur();
    }
    event.preventDefault();
    move(...step);
  };
}
