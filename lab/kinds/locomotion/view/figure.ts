/** One body: its links, head and tail, the effort of its joints, and where it touches the ground. */
import { Color, Group, InstancedMesh, MathUtils, Matrix4, type Object3D, Vector3 } from "three";
import type { BodySpec, LocomotionInspection } from "worldfork/locomotion";
import { ONE } from "#lab-support";
import type { Drawing } from "../../../render/content.js";
import type { GroundMarks } from "../../../render/ground-marks.js";
import type { Materials } from "../../../render/materials.js";
import { type ModelBuilder, solidGeometry } from "../../../render/models/modeller.js";
import { mixColors, SIGNALS, type Theme } from "../../../render/theme.js";
import {
  barrel,
  type Capsule,
  catHead,
  chest,
  foot,
  HEAD_REACH,
  HUB,
  helmet,
  limb,
  tail,
} from "./anatomy.js";

/** The physics is flat. Legs that hang from one point are drawn this far to each side, in metres. */
const STANCE = 0.1;
/** Metres of arrow for each m/s. */
const ARROW_SECONDS = 0.12;
const PAINT = { futuristic: 0xffb02e, steampunk: 0x4fc2b0 };

function effortColor(effort: number): number {
  return effort === 100 ? SIGNALS.bad : mixColors(SIGNALS.good, SIGNALS.middling, effort / 100);
}

/** Where each link is drawn along z, the nearest first. Under a level torso, a lone leg is drawn as a pair. */
function depthsOf({ joints }: BodySpec, isLevel: boolean): number[][] {
  const depths = [[0]];
  for (const joint of joints) {
    const twins = joints.filter(({ parent, end }) => parent === joint.parent && end === joint.end);
    const aside = STANCE * (twins.length - 1 - 2 * twins.indexOf(joint));
    const isPair = isLevel && joint.parent === 0 && twins.length === 1;
    depths.push(isPair ? [STANCE, -STANCE] : depths[joint.parent].map((z) => z + aside));
  }
  return depths;
}

const matrix = new Matrix4();

export class Figure {
  readonly root = new Group();
  readonly links: (Capsule & { z: number })[];
  private readonly meshes: Object3D[];
  private readonly rootAngle: number;
  /** Neither collides, so both give way to the ground. `at` is from the torso's middle, with the body at rest. */
  private readonly head: { mesh: Object3D; at: Vector3 };
  private readonly tail?: { mesh: Object3D; at: Vector3 };

  constructor(
    body: BodySpec,
    private readonly theme: Theme,
    private readonly materials: Materials,
  ) {
    this.rootAngle = body.rootAngle / ONE;
    const isLevel = Math.abs(Math.sin(this.rootAngle)) > Math.SQRT1_2;
    const depths = depthsOf(body, isLevel);
    this.links = body.links.map(({ halfLength, radius }, index) => ({
      halfLength: halfLength / ONE,
      radius: radius / ONE,
      z: depths[index][0],
    }));
    const [torso] = this.links;
    const halfWidth = Math.max(0.9 * STANCE, 1.2 * torso.radius);
    // The torso's upper or front end.
    const end = new Vector3(-Math.sin(this.rootAngle), Math.cos(this.rootAngle), 0);
    end.multiplyScalar(torso.halfLength * Math.sign(isLevel ? end.x : end.y));
    const slope = Math.atan2(end.y, end.x) - (isLevel ? 0 : Math.PI / 2);
    this.meshes = this.links.map((link, index) =>
      this.add(depths[index], (m) => {
        if (index === 0)
          m.group({ turn: [0, 0, slope - this.rootAngle] }, () =>
            (isLevel ? barrel : chest)(m, link, halfWidth),
          );
        else if (body.links[index].isFoot) foot(m, link);
        else
          limb(m, link, body.joints[index - 1].parent === 0 ? m.finishes.paint : m.finishes.shell);
      }),
    );
    const size = 2 * torso.radius;
    const neck = isLevel ? new Vector3(2.1, 1.1, 0) : new Vector3(0.1, 1.45, 0);
    this.head = {
      mesh: this.add([0], isLevel ? catHead : helmet),
      at: neck.multiplyScalar(size).add(end),
    };
    this.head.mesh.scale.setScalar(size);
    if (!isLevel) return;
    this.tail = { mesh: this.add([0], tail), at: end.clone().negate() };
    this.tail.mesh.scale.setScalar(torso.halfLength);
  }

  update(world: LocomotionInspection, ground: GroundMarks, drawing: Drawing): void {
    const { marks, lines, layers, pixelsPerMetre } = drawing;
    this.placeEnds(world.bodies[0]);
    for (let index = 0; index < this.links.length; index++) {
      const { halfLength, radius, z } = this.links[index];
      const { x, y, vx, vy, angle } = world.bodies[index];
      this.meshes[index].position.set(x, y, 0);
      this.meshes[index].rotation.z = angle;
      ground.shadow(x, 0.006, 0, 0.5 * halfLength + radius, y - radius);
      if (layers.clean) continue;

      const endX = -halfLength * Math.sin(angle);
      const endY = halfLength * Math.cos(angle);
      const { near, far } = world.grounded[index];
      if (near) ground.light(x + endX, 0.008, z, 0.25, SIGNALS.contact, 0.9);
      if (far) ground.light(x - endX, 0.008, z, 0.25, SIGNALS.contact, 0.9);
      if (layers.physics) {
        lines.pen(SIGNALS.velocity, 1.5);
        lines.arrow(x, y, z, ARROW_SECONDS * vx, ARROW_SECONDS * vy, 0, 8 / pixelsPerMetre);
      }
      if (index === 0) continue;
      const { effort } = world.joints[index - 1];
      const front = z + 1.05 * HUB * radius;
      marks.disc(x + endX, y + endY, front, HUB * radius, effortColor(effort), 1);
      marks.ring(0.5 * radius).arc(effort / 100);
      if (effort === 100) marks.glow(x + endX, y + endY, front, 4 * radius, SIGNALS.bad, 0.8);
    }
  }

  private placeEnds(torso: LocomotionInspection["bodies"][number]): void {
    const { head, tail } = this;
    const pitch = torso.angle - this.rootAngle;
    matrix.makeRotationZ(pitch).setPosition(torso.x, torso.y, 0);
    const { position, rotation, scale } = head.mesh;
    position.copy(head.at).applyMatrix4(matrix);
    position.y = Math.max(position.y, HEAD_REACH * scale.y);
    rotation.z = pitch;
    if (!tail) return;
    const { mesh, at } = tail;
    const { y } = mesh.position.copy(at).applyMatrix4(matrix);
    // It lags the torso's rise and fall, and its tip stays above the ground.
    const wanted = pitch + MathUtils.clamp(0.2 * torso.vy, -0.5, 0.5);
    const dip = Math.min(Math.sin(wanted), y / mesh.scale.x - 0.25);
    mesh.rotation.z = Math.atan2(dip, Math.sign(Math.cos(wanted)) * Math.sqrt(1 - dip * dip));
  }

  /** One copy at each depth. A far one is darker, so that legs can be told apart. */
  private add(depths: readonly number[], builder: ModelBuilder): Object3D {
    const { theme, materials } = this;
    const mesh = new InstancedMesh(solidGeometry(theme, builder), materials.solid, depths.length);
    for (const [slot, z] of depths.entries()) {
      mesh.setMatrixAt(slot, matrix.makeTranslation(0, 0, z));
      mesh.setColorAt(slot, new Color(PAINT[theme.style]).multiplyScalar(z < 0 ? 0.3 : 1));
    }
    mesh.castShadow = true;
    this.root.add(mesh);
    return mesh;
  }
}
