/** What a 3D scene stands on and under: floors, roads, the sky, and shadows where things near the floor. */
import { Box3, Color, Group, Mesh, Vector3 } from "three";
import type { SpatialInspection, SpatialLooks } from "worldfork";
import type { Drawing } from "../../../render/content.js";
import { floorMaterial } from "../../../render/floor.js";
import type { GroundMarks } from "../../../render/ground-marks.js";
import type { Materials } from "../../../render/materials.js";
import { PATTERNS } from "../../../render/patterns.js";
import { Sky } from "../../../render/sky.js";
import type { Theme } from "../../../render/theme.js";
import type { BodyMeshes } from "./bodies.js";
import { meadow } from "./meadow.js";
import { Roads } from "./roads.js";
import { type BodyLooks, floorGeometry, roleOf } from "./shapes.js";
import { patterned, patternOf } from "./surfaces.js";

/** The horizon is no nearer than this, m. */
const NEAREST_HORIZON = 20;
/** A heap of more bodies is dark enough from the sun's shadows. */
const MAX_SHADOWS = 256;

/** The style's floor is made for the night. */
const TILES_AT_DUSK = 1.8;

const centre = new Vector3();

export class Land {
  readonly root = new Group();
  readonly sky: Sky;
  private readonly roads: Roads;
  /** The top of the highest floor. */
  private readonly floor = new Box3();
  private readonly level: number;
  private readonly casters: number[];

  /** `things` is the box around all else. */
  constructor(
    looks: SpatialLooks,
    things: Box3,
    private readonly marks: GroundMarks,
    theme: Theme,
    materials: Materials,
  ) {
    const roles = looks.bodies.map((body) => roleOf(looks, body));
    const withRole = (...wanted: string[]) =>
      [...roles.keys()].filter((at) => wanted.includes(roles[at]));
    this.roads = new Roads(
      withRole("road").map((at) => looks.bodies[at]),
      withRole("chassis", "character"),
      theme,
      materials,
    );
    this.casters = withRole("plain", "bone", "character")
      .filter((at) => looks.bodies[at].type !== "fixed")
      .slice(0, MAX_SHADOWS);

    let highest: BodyLooks | undefined;
    for (const body of withRole("floor").map((at) => looks.bodies[at])) {
      const { look, color } = body;
      const pattern = patternOf(look) ?? (color ? PATTERNS.concrete : undefined);
      const material = pattern
        ? patterned(materials, pattern, color)
        : floorMaterial(materials, theme);
      if (!pattern) material.color.multiplyScalar(TILES_AT_DUSK);
      const mesh = Object.assign(new Mesh(floorGeometry(body), material), { receiveShadow: true });
      mesh.position.set(...body.position);
      mesh.quaternion.set(...body.rotation);
      this.root.add(mesh);
      const top = new Box3().setFromObject(mesh);
      if (top.max.y < this.floor.max.y || top.max.y - top.min.y > 1e-3) continue;
      this.floor.copy(top);
      highest = body;
    }
    this.level = highest ? this.floor.max.y : things.min.y;
    if (highest?.look === "grass") {
      const grass = new Color(highest.color ?? PATTERNS.grass.color);
      this.root.add(meadow(this.floor, things, grass, this.roads.rungs, materials));
    }
    const isRural = looks.bodies.some(({ look }) => look === "grass" || look === "tree");
    const reach = Math.max(NEAREST_HORIZON, 0.8 * things.getSize(centre).length());
    this.sky = new Sky(theme, materials, "y", reach, isRural ? "forest" : "town");
    this.root.add(this.roads.root, this.sky.root, marks.root);
  }

  update(world: SpatialInspection, bodies: BodyMeshes, drawing: Drawing): void {
    const { level, floor } = this;
    this.sky.update(drawing, level);
    this.roads.update(world);
    for (const body of this.casters) {
      const radius = bodies.locate(world, body, centre);
      const height = radius > 0 ? centre.y - level : 0;
      if (height > 0 && floor.containsPoint(centre.setY(level)))
        this.marks.shadow(centre.x, level + 0.025, centre.z, bodies.girths[body], height - radius);
    }
  }
}
