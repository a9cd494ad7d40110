import { Quads } from "./quads.js";

// a: centre, radius. b: colour, opacity, 1 to face the camera, 1 to cover rather than add light.
// c: a ring's inner radius as a share (negative for a soft spot), dashes, turn, share of a circle.
const VERTEX = `
varying vec2 vPlace;
flat varying vec4 vColor, vRing;
void main() {
  vec3 corner = position * a.w;
  vec4 seen = modelViewMatrix * vec4(a.xyz + corner * (1.0 - b.z), 1.0);
  // A glow comes forward, or the surface that it sits on would cut it in half.
  seen.xyz += b.z * (corner - normalize(seen.xyz) * a.w * 0.6);
  gl_Position = projectionMatrix * seen;
  vPlace = position.xy;
  vColor = vec4(unpackColor(b.x), b.w) * b.y;
  vRing = c;
}`;

const FRAGMENT = `
varying vec2 vPlace;
flat varying vec4 vColor, vRing;
void main() {
  float r = length(vPlace);
  float pixel = fwidth(r);
  float cover;
  if (vRing.x < 0.0) {
    cover = pow(smoothstep(1.0, 0.0, r), -vRing.x);
  } else {
    float inner = min(vRing.x, 1.0 - 2.2 * pixel);
    cover = clamp(min(1.0 - r, r - inner + step(vRing.x, 0.0)) / pixel, 0.0, 1.0);
    float turn = fract(atan(vPlace.x, vPlace.y) / 6.2831853 + vRing.z);
    float dash = abs(fract(turn * vRing.y) - 0.5) / max(vRing.y, 1e-3) * 6.2831853;
    if (vRing.y > 0.0) cover *= clamp((2.3 / vRing.y - dash) / pixel + 0.5, 0.0, 1.0);
    cover *= step(turn, vRing.w);
  }
  gl_FragColor = vColor * cover;
}`;

/** Round marks: glows, smoke, pools of light, contact shadows and rings. Flat ones lie in x, y. */
export class Marks extends Quads {
  private last = 0;

  constructor() {
    super(VERTEX, FRAGMENT);
  }

  /** A flat pool of light. */
  pool(x: number, y: number, z: number, radius: number, color: number, opacity: number): this {
    const at = this.next();
    const { data } = this;
    this.last = at;
    data[at] = x;
    data[at + 1] = y;
    data[at + 2] = z;
    data[at + 3] = radius;
    data[at + 4] = color;
    data[at + 5] = opacity;
    data[at + 6] = 0;
    data[at + 7] = 0;
    data[at + 8] = -1.6;
    data[at + 9] = 0;
    data[at + 10] = 0;
    data[at + 11] = 1;
    return this;
  }

  /** Light in the air. */
  glow(x: number, y: number, z: number, radius: number, color: number, opacity: number): this {
    this.pool(x, y, z, radius, color, opacity).facing();
    this.data[this.last + 8] = -3;
    return this;
  }

  /** A soft flat spot that covers what is behind it: a shadow, or, `facing` the camera, smoke. */
  blot(x: number, y: number, z: number, radius: number, color: number, opacity: number): this {
    this.pool(x, y, z, radius, color, opacity);
    this.data[this.last + 7] = 1;
    this.data[this.last + 8] = -1;
    return this;
  }

  /** A flat disc, until it is made a `ring`. */
  disc(x: number, y: number, z: number, radius: number, color: number, opacity: number): this {
    this.blot(x, y, z, radius, color, opacity);
    this.data[this.last + 8] = 0;
    return this;
  }

  /** Hollows the last disc to a band `width` metres wide, and never thinner than a pixel. */
  ring(width: number): this {
    this.data[this.last + 8] = Math.max(0, 1 - width / this.data[this.last + 3]);
    return this;
  }

  /** Breaks the last ring into dashes, turned by `turns` of a circle. */
  dashed(count: number, turns = 0): this {
    this.data[this.last + 9] = count;
    this.data[this.last + 10] = turns % 1;
    return this;
  }

  /** Keeps a share of the last ring, clockwise from +y. */
  arc(share: number): this {
    this.data[this.last + 11] = share;
    return this;
  }

  /** Turns the last mark to the camera. */
  facing(): this {
    this.data[this.last + 6] = 1;
    return this;
  }
}
