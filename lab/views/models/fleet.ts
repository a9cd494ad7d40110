import { Color, DynamicDrawUsage, Group, InstancedMesh, Matrix4, Vector3 } from "three";
import type { Marks } from "../stage/marks.js";
import type { Materials } from "../stage/materials.js";
import type { Controls, Effect, Joint, Model } from "./model.js";
import { placeMatrix } from "./modeller.js";

const PUFFS = 9;
const PUFF_SECONDS = 0.8;
/** A faster wheel would seem to stand still or run backwards, in rad/s. */
const MAX_WHEEL_RATE = 18;
const WHITE = new Color();

const motion = new Matrix4();
const roll = new Matrix4();
const placed = new Matrix4();
const point = new Vector3();

/** Sets `motion` to a joint's own move. False if its part is not to be seen. */
function move({ motion: type, rate = 1, signal }: Joint, controls: Controls, i: number): boolean {
  const { time } = controls;
  motion.identity();
  if (type === "spin") motion.makeRotationZ(rate * time + i);
  if (type === "stroke") motion.makeTranslation(0.06 * Math.sin(rate * time + i * Math.PI), 0, 0);
  if (type === "steer" || type === "steeredWheel") motion.makeRotationZ(controls.steering);
  if (type === "wheel" || type === "steeredWheel") {
    // In steps, since time × an ever-changing rate would make the wheel shudder.
    const steps = Math.sign(controls.speed) * Math.floor(Math.abs(controls.speed * rate) / 3 + 0.8);
    const spin = Math.max(-MAX_WHEEL_RATE, Math.min(MAX_WHEEL_RATE, 3 * steps));
    motion.multiply(roll.makeRotationY(spin * time));
  }
  if (type !== "jet" && type !== "lamp") return true;
  const level = controls.level(signal);
  if (type === "jet") {
    const flicker = 1 + 0.09 * Math.sin(53 * time) * Math.cos(31 * time + i);
    const girth = 0.6 + 0.4 * level;
    motion.makeScale((0.15 + 0.85 * level) * flicker, girth, girth);
  }
  return level > 0.02;
}

/** Draws any number of one model, with one draw call for each of its parts. */
export class Fleet {
  readonly root = new Group();
  private readonly parts: { mesh: InstancedMesh; joints: readonly Joint[]; mounts: Matrix4[] }[];

  constructor(
    readonly model: Model,
    capacity: number,
    materials: Materials,
  ) {
    this.parts = model.parts.map(({ geometry, surface, joints }) => {
      const luminous = surface === "flame";
      const mesh = new InstancedMesh(
        geometry,
        materials[surface],
        Math.max(1, capacity * joints.length),
      );
      mesh.instanceMatrix.setUsage(DynamicDrawUsage);
      mesh.setColorAt(0, WHITE);
      mesh.castShadow = mesh.receiveShadow = !luminous;
      mesh.frustumCulled = mesh.visible = false;
      mesh.count = 0;
      // Flames go over the futures, which start under them.
      mesh.renderOrder = luminous ? 2.5 : 0;
      this.root.add(mesh);
      return { mesh, joints, mounts: joints.map(placeMatrix) };
    });
  }

  /** Wheels stay with `chassis`, while the rest rides on the springs with `body`. */
  add(body: Matrix4, controls: Controls, marks: Marks, paint = WHITE, chassis = body): void {
    for (let i = 0; i < this.parts.length; i++) {
      const { mesh, joints, mounts } = this.parts[i];
      for (let j = 0; j < joints.length; j++) {
        if (!move(joints[j], controls, j)) continue;
        const rolls = joints[j].motion === "wheel" || joints[j].motion === "steeredWheel";
        placed.multiplyMatrices(rolls ? chassis : body, mounts[j]).multiply(motion);
        mesh.setColorAt(mesh.count, this.model.parts[i].surface === "flame" ? WHITE : paint);
        mesh.setMatrixAt(mesh.count++, placed);
      }
    }
    const { effects } = this.model;
    for (let i = 0; i < effects.length; i++) this.play(effects[i], body, controls, marks);
  }

  clear(): void {
    for (let i = 0; i < this.parts.length; i++) this.parts[i].mesh.count = 0;
  }

  commit(): void {
    for (let i = 0; i < this.parts.length; i++) {
      const { mesh } = this.parts[i];
      mesh.visible = mesh.count > 0;
      mesh.instanceMatrix.needsUpdate = true;
      if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
    }
  }

  private play(effect: Effect, body: Matrix4, controls: Controls, marks: Marks): void {
    const { type, at, color, drift } = effect;
    const opacity = effect.opacity * controls.level(effect.signal);
    if (opacity < 0.01) return;
    const radius = effect.radius * body.getMaxScaleOnAxis();
    point.fromArray(at).applyMatrix4(body);
    if (type === "glow") marks.glow(point.x, point.y, point.z, radius, color, opacity);
    if (type === "pool") marks.pool(point.x, point.y, point.z, radius, color, opacity);
    if (type !== "smoke" || !controls.smokes || !drift) return;
    for (let puff = 0; puff < PUFFS; puff++) {
      const age = (controls.time / PUFF_SECONDS + puff / PUFFS) % 1;
      // The air stands still, so a puff falls behind a moving model.
      point.fromArray(drift).multiplyScalar(age);
      point.x += at[0] - 0.35 * controls.speed * PUFF_SECONDS * age;
      point.y += at[1] + effect.radius * age * Math.sin(2.4 * puff);
      point.z += at[2];
      point.applyMatrix4(body);
      const density = opacity * (1 - age) * Math.min(1, 8 * age);
      marks.blot(point.x, point.y, point.z, radius * (0.7 + 2 * age), color, density).facing();
    }
  }
}
