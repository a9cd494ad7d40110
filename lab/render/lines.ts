import type { Vector2 } from "three";
import { Quads } from "./quads.js";

// a: start, width. b: end, dash. c: colour, opacity, the share of the width left at the end.
const VERTEX = `
uniform vec2 viewport;
varying vec4 vColor;
varying vec3 vPlace;
void main() {
  vec4 from = projectionMatrix * modelViewMatrix * vec4(a.xyz, 1.0);
  vec4 to = projectionMatrix * modelViewMatrix * vec4(b.xyz, 1.0);
  const float NEAR = 0.01;
  if (from.w < NEAR && to.w > NEAR) from = mix(from, to, (NEAR - from.w) / (to.w - from.w));
  if (to.w < NEAR && from.w > NEAR) to = mix(to, from, (NEAR - to.w) / (from.w - to.w));
  vec2 run = (to.xy / to.w - from.xy / from.w) * viewport * 0.5;
  vec2 across = vec2(-run.y, run.x) / max(length(run), 1e-4);
  bool isEnd = position.x > 0.0;
  float reach = 0.5 * a.w * (isEnd ? c.z : 1.0) + 0.5;
  vec4 corner = isEnd ? to : from;
  // Divided here, so that the width and the dashes are even on the screen.
  gl_Position = vec4(corner.xyz / corner.w, sign(corner.w));
  gl_Position.xy += across * position.y * reach * 2.0 / viewport;
  vColor = vec4(unpackColor(c.x), 1.0) * c.y;
  vPlace = vec3(position.y * reach, reach, isEnd && b.w > 0.0 ? length(run) / b.w : 0.0);
}`;

const FRAGMENT = `
varying vec4 vColor;
varying vec3 vPlace;
void main() {
  float cover = clamp(vPlace.y - abs(vPlace.x), 0.0, 1.0) * step(fract(vPlace.z), 0.6);
  gl_FragColor = vColor * cover;
}`;

/** Smooth lines whose width is in pixels. Choose a `pen`, then draw. */
export class Lines extends Quads {
  private color = 0xffffff;
  private width = 1;
  private opacity = 1;
  private dash = 0;

  /** `viewport` is the stage's live size in pixels. */
  constructor(viewport: Vector2) {
    super(VERTEX, FRAGMENT, { viewport: { value: viewport } });
  }

  /** `dash` is the period of the dashes in pixels; 0 for a solid line. */
  pen(color: number, width: number, opacity = 1, dash = 0): this {
    this.color = color;
    this.width = width;
    this.opacity = opacity;
    this.dash = dash;
    return this;
  }

  /** Returns the segment's place in `data`. */
  segment(x0: number, y0: number, z0: number, x1: number, y1: number, z1: number): number {
    const at = this.next();
    const { data } = this;
    data[at] = x0;
    data[at + 1] = y0;
    data[at + 2] = z0;
    data[at + 3] = this.width;
    data[at + 4] = x1;
    data[at + 5] = y1;
    data[at + 6] = z1;
    data[at + 7] = this.dash;
    data[at + 8] = this.color;
    data[at + 9] = this.opacity;
    data[at + 10] = 1;
    return at;
  }

  /** From a point along a vector, with a head of at most `head` metres. */
  arrow(x: number, y: number, z: number, dx: number, dy: number, dz: number, head: number): void {
    const length = Math.sqrt(dx * dx + dy * dy + dz * dz);
    if (length < 0.2 * head) return;
    const shaft = Math.max(0.3, 1 - head / length);
    const neckX = x + dx * shaft;
    const neckY = y + dy * shaft;
    const neckZ = z + dz * shaft;
    this.segment(x, y, z, neckX, neckY, neckZ);
    const tip = this.segment(neckX, neckY, neckZ, x + dx, y + dy, z + dz);
    this.data[tip + 3] = 2 * this.width + 5;
    this.data[tip + 7] = 0;
    this.data[tip + 10] = 0;
  }
}
