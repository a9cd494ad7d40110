/** One body: its capsules, the effort of its joints, and where it touches the ground. */
import { CapsuleGeometry, CylinderGeometry, Group, Mesh } from "three";
import type { BodySpec, LocomotionInspection } from "worldfork/locomotion";
import { ONE } from "#lab-support";
import type { Drawing } from "../../../render/content.js";
import type { Materials } from "../../../render/materials.js";
import { mixColors, SIGNALS, type Theme } from "../../../render/theme.js";

/** The physics is flat. Legs that hang from one point are drawn this far to each side, in metres. */
const STANCE = 0.09;
/** Metres of arrow for each m/s. */
const ARROW_SECONDS = 0.12;

function effortColor(effort: number): number {
  return effort === 100 ? SIGNALS.bad : mixColors(SIGNALS.good, SIGNALS.middling, effort / 100);
}

/** Each link's z. */
function depthsOf({ joints }: BodySpec): number[] {
  const depths = [0];
  for (const joint of joints) {
    const twins = joints.filter(({ parent, end }) => parent === joint.parent && end === joint.end);
    depths.push(depths[joint.parent] + STANCE * (twins.length - 1 - 2 * twins.indexOf(joint)));
  }
  return depths;
}

export class Figure {
  readonly root = new Group();
  readonly links: { halfLength: number; radius: number; z: number }[];

  constructor(body: BodySpec, { finishes, accent }: Theme, materials: Materials) {
    const depths = depthsOf(body);
    this.links = body.links.map(({ halfLength, radius }, index) => ({
      halfLength: halfLength / ONE,
      radius: radius / ONE,
      z: depths[index],
    }));
    for (const [index, { halfLength, radius, z }] of this.links.entries()) {
      const painted = { ...finishes.paint, color: mixColors(accent, 0x2255cc, 0.3) };
      const own = index === 0 || body.links[index].isFoot ? painted : finishes.shell;
      // The far leg is darker, so that the two can be told apart.
      const finish = { ...own, color: mixColors(own.color, finishes.frame.color, z < 0 ? 0.6 : 0) };
      const capsule = new Mesh(
        new CapsuleGeometry(radius, 2 * halfLength, 6, 16),
        materials.plain(finish),
      );
      capsule.castShadow = true;
      this.root.add(capsule);
      if (index === 0) continue;
      const hub = new CylinderGeometry(1.15 * radius, 1.15 * radius, 2.3 * radius, 20);
      capsule.add(
        new Mesh(
          hub.rotateX(Math.PI / 2).translate(0, halfLength, 0),
          materials.plain(finishes.frame),
        ),
      );
    }
  }

  update(world: LocomotionInspection, { marks, lines, layers, pixelsPerMetre }: Drawing): void {
    for (let index = 0; index < this.links.length; index++) {
      const { halfLength, radius, z } = this.links[index];
      const { x, y, vx, vy, angle } = world.bodies[index];
      const capsule = this.root.children[index];
      capsule.position.set(x, y, z);
      capsule.rotation.z = angle;
      if (layers.clean) continue;

      const endX = -halfLength * Math.sin(angle);
      const endY = halfLength * Math.cos(angle);
      const { near, far } = world.grounded[index];
      if (near) marks.glow(x + endX, 0.01, z, 0.22, SIGNALS.contact, 1);
      if (far) marks.glow(x - endX, 0.01, z, 0.22, SIGNALS.contact, 1);
      if (layers.physics) {
        lines.pen(SIGNALS.velocity, 1.5);
        lines.arrow(x, y, z, ARROW_SECONDS * vx, ARROW_SECONDS * vy, 0, 8 / pixelsPerMetre);
      }
      if (index === 0) continue;
      const { effort } = world.joints[index - 1];
      const front = z + 1.2 * radius;
      marks.disc(x + endX, y + endY, front, 1.25 * radius, effortColor(effort), 1);
      marks.ring(0.5 * radius).arc(effort / 100);
      if (effort === 100) marks.glow(x + endX, y + endY, front, 4 * radius, SIGNALS.bad, 0.8);
    }
  }
}
