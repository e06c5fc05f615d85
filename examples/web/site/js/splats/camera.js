// A camera that circles a scene. As in .splat files, y points down.

import { clamp, cross, dot, scale } from "../vector.js";

/** @typedef {import("../vector.js").Vector} Vector */
/** @typedef {{ centre: Vector, radius: number }} Bounds */

/** In lengths of the canvas's shorter side. */
export const FOCAL = 1.45;

export class Camera {
  yaw = 0.3;
  pitch = 0.33;
  /** In radii of the scene. */
  distance = 3.3;

  /** @param {Bounds} bounds */
  constructor(bounds) {
    this.bounds = bounds;
  }

  /**
   * @param {number} yaw
   * @param {number} pitch
   */
  orbit(yaw, pitch) {
    this.yaw += yaw;
    this.pitch = clamp(this.pitch + pitch, -1.5, 1.5);
  }

  /** @param {number} factor Above 1 moves away. */
  zoom(factor) {
    this.distance = clamp(this.distance * factor, 0.15, 12);
  }

  /** Three rows of four, which take a point to how far right, up and ahead it is, in radii. */
  view() {
    const { yaw, pitch, distance, bounds } = this;
    /** @type {Vector} */
    const ahead = [Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch)];
    /** @type {Vector} */
    const right = [Math.cos(yaw), 0, -Math.sin(yaw)];
    const rows = [right, cross(right, ahead), ahead].map((axis) => scale(axis, 1 / bounds.radius));
    const view = new Float32Array(rows.flatMap((row) => [...row, -dot(row, bounds.centre)]));
    view[11] += distance;
    return view;
  }
}
