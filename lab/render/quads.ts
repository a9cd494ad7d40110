import {
  BufferAttribute,
  DoubleSide,
  DynamicDrawUsage,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  type IUniform,
  Mesh,
  ShaderMaterial,
} from "three";

/** Numbers per quad. Its shader reads them as `a`, `b` and `c`, each a vec4. */
const STRIDE = 12;

const PRELUDE = `
attribute vec4 a, b, c;
vec3 unpackColor(float rgb) {
  int bits = int(rgb);
  return vec3(bits >> 16, (bits >> 8) & 255, bits & 255) / 255.0;
}`;

/** A list of quads that is refilled for each picture and drawn in one call, with alpha premultiplied. */
export class Quads {
  readonly mesh: Mesh<InstancedBufferGeometry, ShaderMaterial>;
  protected data = new Float32Array(256 * STRIDE);
  private buffer = new InstancedInterleavedBuffer(this.data, STRIDE);
  private readonly filled = { start: 0, count: 0 };
  private count = 0;

  constructor(vertex: string, fragment: string, uniforms: Record<string, IUniform> = {}) {
    const material = new ShaderMaterial({
      vertexShader: PRELUDE + vertex,
      fragmentShader: fragment,
      uniforms,
      transparent: true,
      premultipliedAlpha: true,
      depthWrite: false,
      side: DoubleSide,
    });
    this.mesh = new Mesh(this.createGeometry(), material);
    this.mesh.frustumCulled = false;
    this.mesh.visible = false;
  }

  clear(): void {
    this.count = 0;
  }

  /** Sends the list to the GPU. */
  commit(): void {
    this.mesh.geometry.instanceCount = this.count;
    this.mesh.visible = this.count > 0;
    this.filled.count = this.count * STRIDE;
    this.buffer.updateRanges[0] = this.filled;
    this.buffer.needsUpdate = true;
  }

  /** Where in `data` the next quad goes. This may replace `data`. */
  protected next(): number {
    if (this.count * STRIDE === this.data.length) {
      const old = this.data;
      this.data = new Float32Array(2 * old.length);
      this.data.set(old);
      this.buffer = new InstancedInterleavedBuffer(this.data, STRIDE);
      this.mesh.geometry.dispose();
      this.mesh.geometry = this.createGeometry();
    }
    return this.count++ * STRIDE;
  }

  private createGeometry(): InstancedBufferGeometry {
    const corners = new Float32Array([-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0]);
    const geometry = new InstancedBufferGeometry();
    geometry.setIndex([0, 1, 2, 0, 2, 3]).setAttribute("position", new BufferAttribute(corners, 3));
    this.buffer.setUsage(DynamicDrawUsage);
    for (const [i, name] of ["a", "b", "c"].entries()) {
      geometry.setAttribute(name, new InterleavedBufferAttribute(this.buffer, 4, 4 * i));
    }
    return geometry;
  }
}
