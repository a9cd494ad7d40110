import { Group, Mesh, Vector3 } from "three";
import type { RobotInspection, RobotLooks } from "worldfork";
import type { Drawing } from "../../../render/content.js";
import { floorMaterial } from "../../../render/floor.js";
import { contactShadow } from "../../../render/ground-marks.js";
import type { Materials } from "../../../render/materials.js";
import { Sky } from "../../../render/sky.js";
import type { Theme } from "../../../render/theme.js";
import { type Shape, sortGeoms } from "../parts.js";
import { placeAt, placeBody, shapeGeometry } from "./geometry.js";
import type { Surfaces } from "./surfaces.js";
import { layFlat, periodOf, type SurfaceMap } from "./textures.js";

/** How far an endless plane is drawn, in sizes of the model. The fade ends well before that. */
const ENDLESS = 150;
/** The nearest that the horizon comes, likewise. */
const HORIZON = 3;
/** Without a floor: where the fade begins, in distances of the camera. */
const CLEAR = 1.3;
/** The style's floor is made for vehicles: it repeats after this many of its own units. */
const TILES_REPEAT = 16;
/** The least cosine of a level floor's tilt. */
const LEVEL = 0.9999;

interface Floor {
  readonly shape: Shape;
  readonly frame: Group;
  readonly mesh: Mesh;
  /** Of its texture, along x and y, m. */
  readonly period: readonly number[];
}

/** On a floor of one colour, no motion could be seen from a camera that follows. */
function faintSquares(period: number): SurfaceMap {
  const side = 128;
  const isLight = (at: number) => at % side < side / 2 === at < (side * side) / 2;
  const data = Uint8Array.from({ length: side * side }, (_, at) => (isLight(at) ? 255 : 235));
  const texture = { width: side, height: side, isCube: false, data };
  return { texture, repeat: [2 / period, 2 / period], isUniform: true };
}

const beneath = new Vector3();

/** A model's planes. One with no end moves along under the camera, by whole repeats of its texture. */
export class Floors {
  readonly root = new Group();
  /** Only a model with a floor has a horizon. */
  readonly sky?: Sky;
  private readonly floors: Floor[];

  constructor(
    private readonly looks: RobotLooks,
    private readonly theme: Theme,
    private readonly materials: Materials,
    surfaces: Surfaces,
  ) {
    const planes = sortGeoms(looks).worn.filter(({ type }) => type === "plane");
    this.floors = planes.map((shape) => {
      const { rgba, map = faintSquares(looks.extent) } = shape.surface;
      const geometry = shapeGeometry(shape, ENDLESS * looks.extent);
      const period = rgba ? periodOf(map, shape) : [2 * looks.extent, 2 * looks.extent];
      layFlat(geometry, rgba ? period : period.map((metres) => metres / TILES_REPEAT));
      // The sky in a polished floor would outshine the robot.
      const material = rgba
        ? surfaces.materialOf({ ...shape.surface, map, roughness: 1 }, theme.finishes.trim)
        : floorMaterial(materials, theme);
      const mesh = new Mesh(geometry, material);
      mesh.receiveShadow = true;
      const frame = new Group().add(placeAt(new Group(), shape).add(mesh));
      this.root.add(frame);
      return { shape, frame, mesh, period };
    });
    if (planes.length === 0) return;
    this.sky = new Sky(theme, materials, "z", HORIZON * looks.extent);
    this.root.add(this.sky.root);
  }

  update({ bodies }: RobotInspection, drawing: Drawing): void {
    const { extent } = this.looks;
    const { target, distance } = drawing.shot;
    if (!this.sky) {
      this.materials.fadeAround(target.x, target.y, Math.max(CLEAR * distance, extent));
      // A pool of light shows where the level ground would be.
      drawing.marks.pool(0, 0, 0, extent, this.theme.horizon, 0.5);
      return;
    }
    for (const { shape, frame, mesh, period } of this.floors) {
      if (shape.body >= 0) placeBody(frame, bodies[shape.body]);
      mesh.parent?.worldToLocal(beneath.copy(target));
      if (shape.size[0] === 0) mesh.position.x = period[0] * Math.round(beneath.x / period[0]);
      if (shape.size[1] === 0) mesh.position.y = period[1] * Math.round(beneath.y / period[1]);
    }
    this.sky.update(drawing, this.floors[0].mesh.getWorldPosition(beneath).z);
  }

  /** A contact shadow under a ball of `radius`, if the first floor is level. */
  shade(centre: Vector3, radius: number, { marks }: Drawing): void {
    const mesh = this.floors[0]?.mesh;
    if (!mesh || mesh.getWorldDirection(beneath).z < LEVEL) return;
    const { z } = mesh.getWorldPosition(beneath);
    if (centre.z > z)
      contactShadow(marks, centre.x, centre.y, z + 0.02 * radius, radius, centre.z - z - radius);
  }
}
