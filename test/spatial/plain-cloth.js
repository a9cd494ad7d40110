/**
 * The cloth solver as plain JavaScript loops in float64, for spheres and level planes. It is the
 * oracle of the SIMD kernel's test, and the yardstick of its benchmark.
 */
import { clothSchema } from "#lib/kinds/spatial/cloth/schema.js";
import { weave } from "#lib/kinds/spatial/cloth/weave.js";

export class PlainCloth {
  /** Pins are given by `vertices`. */
  constructor(description, dt) {
    this.fabric = clothSchema.parse(description);
    const { position, pins, substeps, bend_compliance, stretch_compliance } = this.fabric;
    const { vertices, triangles, triangleMasses, masses, colours } = weave(this.fabric);
    const links = colours.flat();
    this.h = dt / substeps;
    this.x = Float64Array.from(
      vertices.flatMap((vertex) => vertex.map((at, i) => at + position[i])),
    );
    [this.v, this.previous, this.air] = [0, 1, 2].map(() => new Float64Array(this.x.length));
    this.w = Float64Array.from(masses, (mass) => 1 / mass);
    for (const vertex of pins.flatMap((pin) => pin.vertices)) this.w[vertex] = 0;
    this.corners = Int32Array.from(triangles.flat(), (vertex) => 3 * vertex);
    this.shares = Float64Array.from(triangleMasses, (mass) => mass / 3);
    this.ends = Int32Array.from(links.flatMap(({ a, b }) => [a, b]));
    this.rests = Float64Array.from(links, ({ rest }) => rest);
    this.softness = Float64Array.from(
      links,
      ({ bends }) => (bends ? bend_compliance : stretch_compliance) / (this.h * this.h),
    );
    this.lambdas = new Float64Array(links.length);
  }

  step() {
    const { x, v, previous, fabric, h } = this;
    for (let substep = 0; substep < fabric.substeps; substep++) {
      this.blow();
      this.predict();
      this.lambdas.fill(0);
      for (let pass = 0; pass < fabric.iterations; pass++) this.solve();
      for (const collider of fabric.colliders) this.collide(collider);
      for (let i = 0; i < x.length; i++) v[i] = (x[i] - previous[i]) / h;
    }
  }

  blow() {
    const { x, v, air, corners, shares, fabric } = this;
    const [wx, wy, wz] = fabric.wind;
    const rate = (1.2 * this.h) / (2 * fabric.density);
    air.fill(0);
    for (let t = 0; t < shares.length; t++) {
      const a = corners[3 * t];
      const b = corners[3 * t + 1];
      const c = corners[3 * t + 2];
      const nx =
        (x[b + 1] - x[a + 1]) * (x[c + 2] - x[a + 2]) -
        (x[b + 2] - x[a + 2]) * (x[c + 1] - x[a + 1]);
      const ny = (x[b + 2] - x[a + 2]) * (x[c] - x[a]) - (x[b] - x[a]) * (x[c + 2] - x[a + 2]);
      const nz = (x[b] - x[a]) * (x[c + 1] - x[a + 1]) - (x[b + 1] - x[a + 1]) * (x[c] - x[a]);
      const ux = (v[a] + v[b] + v[c]) / 3 - wx;
      const uy = (v[a + 1] + v[b + 1] + v[c + 1]) / 3 - wy;
      const uz = (v[a + 2] + v[b + 2] + v[c + 2]) / 3 - wz;
      const speed = Math.sqrt(ux * ux + uy * uy + uz * uz);
      const across = speed * rate * fabric.drag;
      const along = speed * rate * fabric.skin_drag;
      const scale = -shares[t] / (1 + across + along);
      const normal = (across * (nx * ux + ny * uy + nz * uz)) / (nx * nx + ny * ny + nz * nz);
      for (let k = 0; k < 3; k++) {
        const i = corners[3 * t + k];
        air[i] += scale * (normal * nx + along * ux);
        air[i + 1] += scale * (normal * ny + along * uy);
        air[i + 2] += scale * (normal * nz + along * uz);
      }
    }
  }

  predict() {
    const { x, v, w, air, h } = this;
    const keep = 1 / (1 + this.fabric.damping * h);
    this.previous.set(x);
    for (let p = 0, i = 0; p < w.length; p++, i += 3) {
      if (w[p] === 0) continue;
      x[i] += (v[i] + air[i] * w[p]) * keep * h;
      x[i + 1] += (v[i + 1] + air[i + 1] * w[p] - 9.81 * h) * keep * h;
      x[i + 2] += (v[i + 2] + air[i + 2] * w[p]) * keep * h;
    }
  }

  solve() {
    const { x, w, ends, rests, softness, lambdas } = this;
    for (let link = 0; link < rests.length; link++) {
      const wa = w[ends[2 * link]];
      const wb = w[ends[2 * link + 1]];
      const a = 3 * ends[2 * link];
      const b = 3 * ends[2 * link + 1];
      const dx = x[a] - x[b];
      const dy = x[a + 1] - x[b + 1];
      const dz = x[a + 2] - x[b + 2];
      const length = Math.sqrt(dx * dx + dy * dy + dz * dz);
      const divisor = (wa + wb + softness[link]) * length;
      if (divisor === 0) continue;
      const strength = (rests[link] - length - softness[link] * lambdas[link]) / divisor;
      lambdas[link] += strength * length;
      x[a] += dx * strength * wa;
      x[a + 1] += dy * strength * wa;
      x[a + 2] += dz * strength * wa;
      x[b] -= dx * strength * wb;
      x[b + 1] -= dy * strength * wb;
      x[b + 2] -= dz * strength * wb;
    }
  }

  collide({ shape, position: [cx, cy, cz] }) {
    const { x, w, previous } = this;
    const { thickness, friction } = this.fabric;
    const round = Number(shape.kind === "sphere");
    const reach = thickness + (shape.radius ?? 0);
    for (let p = 0, i = 0; p < w.length; p++, i += 3) {
      const rx = round * (x[i] - cx);
      const ry = x[i + 1] - cy;
      const rz = round * (x[i + 2] - cz);
      const away = round ? Math.sqrt(rx * rx + ry * ry + rz * rz) : ry;
      const depth = reach - away;
      if (depth <= 0 || w[p] === 0) continue;
      const nx = rx / away;
      const ny = ry / away;
      const nz = rz / away;
      const along =
        (x[i] - previous[i]) * nx +
        (x[i + 1] - previous[i + 1]) * ny +
        (x[i + 2] - previous[i + 2]) * nz;
      const tx = x[i] - previous[i] - along * nx;
      const ty = x[i + 1] - previous[i + 1] - along * ny;
      const tz = x[i + 2] - previous[i + 2] - along * nz;
      const grip = Math.min(1, (friction * depth) / (Math.sqrt(tx * tx + ty * ty + tz * tz) || 1));
      x[i] += depth * nx - grip * tx;
      x[i + 1] += depth * ny - grip * ty;
      x[i + 2] += depth * nz - grip * tz;
    }
  }
}
