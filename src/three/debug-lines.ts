import {
  type BufferAttribute,
  BufferGeometry,
  Color,
  EdgesGeometry,
  LineBasicMaterial,
  LineSegments,
} from "three";
import { vectorsOf } from "../kinds/spatial/destruction/mesh.js";
import { toWorld, type Vec3 } from "../kinds/spatial/vector.js";
import type { ColliderSpec } from "../kinds/spatial/world/body-schema.js";
import type { Body } from "../kinds/spatial/world/handles.js";
import type { World } from "../kinds/spatial/world/world.js";
import { dynamicAttribute, shapeGeometry } from "./geometry.js";

const COLORS = {
  dynamic: new Color(0xf2994a),
  asleep: new Color(0x6b7fa3),
  fixed: new Color(0x9aa6b8),
  kinematic: new Color(0x56ccf2),
  sensor: new Color(0x6fcf97),
  joint: new Color(0xeb5757),
};
const SIDES = 12;

/** The outline of every collider, and a line from each joint to its bodies. Add it to your scene. */
export class DebugLines extends LineSegments<BufferGeometry, LineBasicMaterial> {
  /** In the space of the collider's body. A collider that changes, as in a crouch, has a new spec. */
  private outlines = new Map<ColliderSpec, Vec3[]>();

  constructor(private readonly world: World) {
    super(new BufferGeometry(), new LineBasicMaterial({ vertexColors: true }));
    this.frustumCulled = false;
  }

  update(): void {
    const { bodies, joints, core } = this.world;
    const ends = { position: [] as number[], color: [] as number[] };
    const draw = (point: Vec3, { r, g, b }: Color): void => {
      ends.position.push(...point);
      ends.color.push(r, g, b);
    };
    const outlines: typeof this.outlines = new Map();
    for (const body of bodies.all()) {
      const pose = bodies.pose(body);
      for (const collider of bodies.colliders(body)) {
        const { spec } = core.colliders.get(collider);
        const outline = this.outlines.get(spec) ?? this.outline(spec);
        outlines.set(spec, outline);
        const color = spec.sensor ? COLORS.sensor : this.colorOf(body);
        for (const point of outline) draw(toWorld(pose, point), color);
      }
    }
    this.outlines = outlines;
    for (const joint of joints.all()) {
      const { body1, body2 } = joints.describe(joint);
      const [first, second] = joints.anchors(joint);
      const start = body1 === null ? first : bodies.centerOfMass(body1);
      for (const point of [start, first, first, second, second, bodies.centerOfMass(body2)])
        draw(point, COLORS.joint);
    }
    for (const [name, values] of Object.entries(ends)) this.upload(name, values);
    this.geometry.setDrawRange(0, ends.position.length / 3);
  }

  override dispose(): void {
    this.geometry.dispose();
    this.material.dispose();
  }

  private colorOf(body: Body): Color {
    const type = this.world.bodies.type(body);
    return COLORS[type === "dynamic" && this.world.bodies.isSleeping(body) ? "asleep" : type];
  }

  private outline(spec: ColliderSpec): Vec3[] {
    const edges = new EdgesGeometry(shapeGeometry(spec.shape, SIDES)).getAttribute("position");
    return vectorsOf(edges.array).map((point) => toWorld(spec, point));
  }

  private upload(name: string, values: number[]): void {
    let attribute = this.geometry.getAttribute(name) as BufferAttribute | undefined;
    if (!attribute || attribute.array.length < values.length) {
      // A buffer on the GPU cannot grow, so the old ones go.
      this.geometry.dispose();
      attribute = dynamicAttribute(2 * values.length);
      this.geometry.setAttribute(name, attribute);
    }
    attribute.set(values).needsUpdate = true;
  }
}
