import { Color, DynamicDrawUsage, Group, InstancedMesh, Matrix4 } from "three";
import type { Marks } from "../marks.js";
import type { Materials } from "../materials.js";
import type { Controls, Model } from "./model.js";
import { Emitter, Mount } from "./motion.js";

const WHITE = new Color();
const placed = new Matrix4();

/** Draws any number of one model, with one draw call for each of its parts. */
export class Instances {
  readonly root = new Group();
  private readonly parts: { mesh: InstancedMesh; luminous: boolean; mounts: Mount[] }[];
  private readonly emitters: Emitter[];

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
      return { mesh, luminous, mounts: joints.map((joint, i) => new Mount(joint, i)) };
    });
    this.emitters = model.effects.map((effect) => new Emitter(effect));
  }

  /** Wheels stay with `chassis`, while the rest rides on the springs with `body`. */
  add(body: Matrix4, controls: Controls, marks: Marks, paint = WHITE, chassis = body): void {
    for (let i = 0; i < this.parts.length; i++) {
      const { mesh, luminous, mounts } = this.parts[i];
      for (let j = 0; j < mounts.length; j++) {
        if (!mounts[j].place(placed, controls)) continue;
        placed.premultiply(mounts[j].rolls ? chassis : body);
        mesh.setColorAt(mesh.count, luminous ? WHITE : paint);
        mesh.setMatrixAt(mesh.count++, placed);
      }
    }
    for (let i = 0; i < this.emitters.length; i++) this.emitters[i].play(body, controls, marks);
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
}
