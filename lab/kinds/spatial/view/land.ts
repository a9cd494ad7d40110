/** What a 3D scene stands on and under: floors, roads, the sky, and shadows where things near the floor. */
import { Box3, Color, Group, Mesh, type Object3D, Vector3 } from "three";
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
import { Road } from "./roads.js";
import { type BodyLooks, floorGeometry, type Role, roleOf } from "./shapes.js";
import { patterned, patternOf } from "./surfaces.js";

/** The horizon is no nearer than this, m. */
const NEAREST_HORIZON = 20;
/** A heap of more bodies is dark enough from the sun's shadows. */
const MAX_SHADOWS = 256;
/** A floor that rises by less than this is level, m. */
const LEVEL = 1e-3;
/** The style's floor is made for the night. */
const TILES_AT_DUSK = 1.8;

const centre = new Vector3();

function floorMesh(body: BodyLooks, theme: Theme, materials: Materials): Mesh {
  const { look, color } = body;
  const pattern = patternOf(look) ?? (color ? PATTERNS.concrete : undefined);
  const material = pattern ? patterned(materials, pattern, color) : floorMaterial(materials, theme);
  if (!pattern) material.color.multiplyScalar(TILES_AT_DUSK);
  const mesh = Object.assign(new Mesh(floorGeometry(body), material), { receiveShadow: true });
  mesh.position.set(...body.position);
  mesh.quaternion.set(...body.rotation);
  return mesh;
}

const topOf = (floor: Mesh, box = new Box3()): Box3 => {
  floor.updateMatrix();
  if (!floor.geometry.boundingBox) floor.geometry.computeBoundingBox();
  return box.copy(floor.geometry.boundingBox as Box3).applyMatrix4(floor.matrix);
};

export class Land {
  readonly root = new Group();
  readonly sky: Sky;
  /** Floors and roads are fixed, but the start jitter or a command may move them. */
  private readonly placed: { body: number; object: Object3D }[];
  private readonly roads: Road[];
  /** The highest floor that is level, and its top as of the last picture. */
  private readonly ground?: Mesh;
  private readonly top = new Box3();
  private readonly movers: number[];
  private readonly casters: number[];

  /** `things` is the box around all else. */
  constructor(
    looks: SpatialLooks,
    private readonly things: Box3,
    private readonly marks: GroundMarks,
    theme: Theme,
    materials: Materials,
  ) {
    const { bodies } = looks;
    const roles = bodies.map((body) => roleOf(looks, body));
    const withRole = (...wanted: Role[]) =>
      [...roles.keys()].filter((at) => wanted.includes(roles[at]));
    const roads = withRole("road").map((body) => ({
      body,
      object: new Road(bodies[body], theme, materials),
    }));
    const floors = withRole("floor").map((body) => ({
      body,
      object: floorMesh(bodies[body], theme, materials),
    }));
    this.placed = [...roads, ...floors];
    this.roads = roads.map(({ object }) => object);
    this.movers = withRole("chassis", "character");
    this.casters = withRole("plain", "bone", "character")
      .filter((at) => bodies[at].type !== "fixed")
      .slice(0, MAX_SHADOWS);

    const [highest] = floors
      .map((floor) => ({ ...floor, top: topOf(floor.object) }))
      .filter(({ top }) => top.max.y - top.min.y < LEVEL)
      .sort((a, b) => b.top.max.y - a.top.max.y);
    this.ground = highest?.object;
    if (highest && bodies[highest.body].look === "grass") {
      const grass = new Color(bodies[highest.body].color ?? PATTERNS.grass.color);
      const rungs = this.roads.map((road) => road.rungs);
      highest.object.attach(meadow(highest.top, things, grass, rungs, materials));
    }
    const isRural = bodies.some(({ look }) => look === "grass" || look === "tree");
    const reach = Math.max(NEAREST_HORIZON, 0.8 * things.getSize(centre).length());
    this.sky = new Sky(theme, materials, "y", reach, isRural ? "forest" : "town");
    this.root.add(this.sky.root, marks.root, ...this.placed.map(({ object }) => object));
  }

  update(world: SpatialInspection, bodies: BodyMeshes, drawing: Drawing): void {
    for (const { body, object } of this.placed) {
      const { x, y, z, qx, qy, qz, qw, present } = world.bodies[body];
      object.position.set(x, y, z);
      object.quaternion.set(qx, qy, qz, qw);
      object.visible = present === 1;
    }
    for (const road of this.roads) road.makeWay(world, this.movers);
    const { ground, top } = this;
    const level = ground ? topOf(ground, top).max.y : this.things.min.y;
    this.sky.update(drawing, level);
    for (const body of this.casters) {
      const radius = bodies.locate(world, body, centre);
      const height = radius > 0 ? centre.y - level : 0;
      if (height > 0 && top.containsPoint(centre.setY(level)))
        this.marks.shadow(centre.x, level + 0.025, centre.z, bodies.girths[body], height - radius);
    }
  }
}
