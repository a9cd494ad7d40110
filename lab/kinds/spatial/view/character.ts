/** Characters as figures that walk, jump and crouch in their capsules. y is up, and they face +z. */
import { type Color, Group, InstancedMesh, MathUtils, Object3D } from "three";
import type { SpatialInspection } from "worldfork";
import type { Materials } from "../../../render/materials.js";
import {
  type ModelBuilder,
  type Modeller,
  solidGeometry,
} from "../../../render/models/modeller.js";
import type { Finish, Theme } from "../../../render/theme.js";

type Stance = SpatialInspection["characters"][number];
type BodyState = SpatialInspection["bodies"][number];

/** The capsule that the figure is built for, and its own measures, m. */
const [HEIGHT, RADIUS] = [1.8, 0.3];
const [THIGH, ANKLE, UPPER_ARM, SHOULDER, NECK] = [0.41, 0.09, 0.27, 0.47, 0.55];
const HIP = 2 * THIGH + ANKLE - 0.01;
/** How far the hips sink in a crouch, and the back bends, before the figure must shrink. */
const [DEEPEST, MOST_LEAN] = [0.55, 0.9];
/** Strides a second. It is fixed, since time × a changing rate would make the legs shudder. */
const CADENCE = 1.7;
/** The speed of a full stride, m/s. */
const RUN = 4;

/** It hangs from its joint, and tapers. */
function limb(m: Modeller, finish: Finish, length: number, top: number, bottom: number): void {
  m.sphere(m.finishes.frame, 0.95 * top);
  const profile = [
    [0, -length],
    [bottom, 0.04 - length],
    [top, -0.3 * length],
    [0.95 * top, -0.04],
    [0, 0],
  ] as const;
  m.lathe(finish, profile, { axis: "y" });
}

const PARTS = {
  trunk(m) {
    const { paint, frame, shell, light, trim } = m.finishes;
    m.box(frame, [0.3, 0.16, 0.2], { at: [0, 0.03, 0] }, 0.06);
    m.cylinder(trim, 0.11, 0.16, { axis: "y", at: [0, 0.16, 0] });
    m.box(paint, [0.38, 0.34, 0.25], { at: [0, 0.37, 0] }, 0.09);
    m.cylinder(light, 0.045, 0.02, { at: [0, 0.4, 0.125] });
    m.box(shell, [0.27, 0.3, 0.12], { at: [0, 0.36, -0.17] }, 0.04);
    m.box(light, [0.16, 0.03, 0.02], { at: [0, 0.42, -0.23] });
  },
  head(m) {
    const { shell, frame, glass, light, paint } = m.finishes;
    m.cylinder(frame, 0.06, 0.1, { axis: "y" });
    m.sphere(shell, 0.16, { at: [0, 0.18, 0] });
    m.sphere(glass, 0.13, { scale: [1, 0.68, 0.85], at: [0, 0.185, 0.068] });
    m.cylinder(paint, 0.06, 0.335, { axis: "x", at: [0, 0.18, 0] });
    for (const x of [-0.045, 0.045]) m.sphere(light, 0.022, { at: [x, 0.195, 0.162] });
  },
  thigh: (m) => limb(m, m.finishes.paint, THIGH, 0.088, 0.062),
  shin: (m) => limb(m, m.finishes.shell, THIGH, 0.07, 0.048),
  foot: (m) => m.box(m.finishes.frame, [0.12, 0.11, 0.26], { at: [0, 0.055 - ANKLE, 0.05] }, 0.04),
  arm: (m) => limb(m, m.finishes.paint, UPPER_ARM, 0.062, 0.046),
  forearm(m) {
    limb(m, m.finishes.shell, 0.24, 0.052, 0.04);
    m.sphere(m.finishes.frame, 0.055, { at: [0, -0.27, 0] });
  },
} satisfies Record<string, ModelBuilder>;

type PartName = keyof typeof PARTS;

export interface Character {
  readonly body: number;
  readonly color: Color;
  readonly radius: number;
  /** From its feet to its head, upright. */
  readonly height: number;
}

/** The joints of one figure. It takes each character's pose in turn. */
class Skeleton {
  readonly root = new Object3D();
  readonly joints = Object.fromEntries(
    Object.keys(PARTS).map((name) => [name, [] as Object3D[]]),
  ) as Record<PartName, Object3D[]>;

  constructor() {
    const join = (name: PartName, parent: Object3D, x: number, y: number) => {
      const joint = new Object3D();
      joint.position.set(x, y, 0);
      parent.add(joint);
      this.joints[name].push(joint);
      return joint;
    };
    const trunk = join("trunk", this.root, 0, HIP);
    join("head", trunk, 0, NECK);
    for (const side of [1, -1]) {
      join("foot", join("shin", join("thigh", trunk, 0.1 * side, 0), 0, -THIGH), 0, -THIGH);
      join("forearm", join("arm", trunk, 0.235 * side, SHOULDER), 0, -UPPER_ARM);
    }
  }

  pose({ radius, height }: Character, state: BodyState, stance: Stance, time: number): void {
    const { root, joints } = this;
    const { facing, grounded, crouch = 0, pace = Math.hypot(state.vx, state.vz) } = stance;
    const effort =
      grounded && !stance.sliding ? Math.min(1, Math.sqrt((pace * HEIGHT) / height / RUN)) : 0;
    const drop = (crouch * HEIGHT) / height;
    const phase = 2 * Math.PI * CADENCE * time + Math.PI / 5;
    const lean = Math.min(MOST_LEAN, 0.18 * effort + 1.3 * drop);
    const bob = effort * (0.07 + 0.02 * Math.cos(2 * phase));
    const hip = HIP - MathUtils.clamp(drop - NECK * (1 - Math.cos(lean)), bob, DEEPEST);
    // The head stays upright.
    const top = hip + NECK * Math.cos(lean) + (HEIGHT - HIP - NECK);
    root.position.set(state.x, state.y - height / 2, state.z);
    root.rotation.y = facing;
    root.scale.set(
      radius / RADIUS,
      Math.min(height / HEIGHT, (height - crouch) / top),
      radius / RADIUS,
    );
    const back = 0.5 * NECK * Math.sin(lean);
    joints.trunk[0].position.set(0, hip, -back);
    joints.trunk[0].rotation.x = lean;
    joints.head[0].rotation.x = -lean;
    // In the air it tucks its legs while it rises, and reaches for the ground as it falls.
    const tuck = grounded ? 0 : MathUtils.clamp(0.6 + 0.12 * state.vy, 0.25, 1);
    for (let side = 0; side < 2; side++) {
      const swing = Math.cos(phase + side * Math.PI);
      const lift = 0.22 * effort * Math.max(0, -Math.sin(phase + side * Math.PI));
      const ahead = back + 0.36 * effort * swing + tuck * (side ? -0.3 : 0.25);
      this.reach(
        side,
        ahead,
        Math.max(0.15, hip - ANKLE - lift - tuck * (side ? 0.2 : 0.35)),
        lean,
      );
      joints.arm[side].rotation.set(
        0.8 * effort * swing - lean / 2 + tuck * (side ? -1 : 0.6),
        0,
        (side ? -1 : 1) * (0.06 + 0.5 * tuck),
      );
      joints.forearm[side].rotation.x = -0.2 - 1.1 * Math.max(effort, tuck, lean);
    }
    root.updateMatrixWorld();
  }

  /** Bends a leg so that its ankle is `ahead` of the hip and `below` it, with the sole level. */
  private reach(side: number, ahead: number, below: number, lean: number): void {
    const { thigh, shin, foot } = this.joints;
    const bend = Math.acos(Math.min(1, Math.hypot(ahead, below) / (2 * THIGH)));
    const aim = -Math.atan2(ahead, below);
    thigh[side].rotation.x = aim - bend - lean;
    shin[side].rotation.x = 2 * bend;
    foot[side].rotation.x = -aim - bend;
  }
}

/** All characters of a scene, in one draw call for each sort of part. */
export class CharacterMeshes {
  readonly root = new Group();
  private readonly skeleton = new Skeleton();
  private readonly parts: { mesh: InstancedMesh; joints: Object3D[] }[];

  constructor(
    private readonly characters: readonly Character[],
    theme: Theme,
    materials: Materials,
  ) {
    const names = characters.length > 0 ? (Object.keys(PARTS) as PartName[]) : [];
    this.parts = names.map((name) => {
      const joints = this.skeleton.joints[name];
      const count = joints.length * characters.length;
      const mesh = new InstancedMesh(solidGeometry(theme, PARTS[name]), materials.solid, count);
      for (let slot = 0; slot < count; slot++)
        mesh.setColorAt(slot, characters[Math.floor(slot / joints.length)].color);
      Object.assign(mesh, { castShadow: true, receiveShadow: true, frustumCulled: false });
      this.root.add(mesh);
      return { mesh, joints };
    });
  }

  /** At a `time` that stands still, whoever walks holds one stride. */
  update(world: SpatialInspection, time: number): void {
    for (let index = 0; index < this.characters.length; index++) {
      const character = this.characters[index];
      this.skeleton.pose(character, world.bodies[character.body], world.characters[index], time);
      for (const { mesh, joints } of this.parts) {
        for (let side = 0; side < joints.length; side++)
          mesh.setMatrixAt(index * joints.length + side, joints[side].matrixWorld);
        mesh.instanceMatrix.needsUpdate = true;
      }
    }
  }
}
