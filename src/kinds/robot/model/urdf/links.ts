/** The shapes of a URDF's links, as geoms. */
import {
  childOf,
  childrenOf,
  createElement,
  type Element,
  elementsOf,
  ModelFault,
  type Warn,
} from "../element.js";
import { stemOf } from "../files/paths.js";
import { numbersOr, poseOf, readNumbers, readText, required } from "./values.js";

const VISUAL_GROUP = "1";
/** Viewers show the groups 0 to 2. */
const COLLISION_GROUP = "3";
const VISUAL = { contype: 0, conaffinity: 0, density: 0, group: VISUAL_GROUP };

export class Shapes {
  /** The `<mesh>` assets, by what tells them apart. */
  readonly meshes = new Map<string, Element>();
  private readonly colours = new Map<string | undefined, Element>();
  private readonly names = new Set(["floor"]);

  constructor(
    robot: Element,
    private readonly warn: Warn,
  ) {
    for (const element of elementsOf(robot).reverse()) {
      const colour = element.tag === "material" && childOf(element, "color");
      if (colour) this.colours.set(element.attributes.name, colour);
    }
  }

  geomsOf(link: Element): Element[] {
    const parts = link.children.filter(({ tag }) => tag === "visual" || tag === "collision");
    return parts.flatMap((part) => {
      const isVisual = part.tag === "visual";
      try {
        const rgba = this.colourOf(isVisual ? part : childOf(link, "visual"));
        const shape = this.shapeOf(required(part, "geometry"), isVisual);
        const values = { name: this.nameOf(part), ...shape, ...poseOf(part), rgba };
        return createElement("geom", part, isVisual ? { ...values, ...VISUAL } : values);
      } catch (error) {
        if (!isVisual || !(error instanceof ModelFault)) throw error;
        this.warn(error.subject, `${error.reason}. It is not shown`);
        return [];
      }
    });
  }

  /** A URDF may repeat these names, and MJCF may not. */
  private nameOf({ attributes: { name } }: Element): string | undefined {
    if (!name || this.names.has(name)) return undefined;
    this.names.add(name);
    return name;
  }

  private colourOf(visual: Element | undefined): number[] | undefined {
    const material = childOf(visual, "material");
    const colour =
      material && (childOf(material, "color") ?? this.colours.get(material.attributes.name));
    const rgba = colour?.attributes.rgba?.split(/\s+/).filter(Boolean).map(Number);
    return rgba?.length === 4 && rgba.every(Number.isFinite) ? rgba : undefined;
  }

  private shapeOf(geometry: Element, isVisual: boolean) {
    const [shape = geometry] = geometry.children;
    const { tag: type } = shape;
    if (type === "mesh") return { type, mesh: this.meshOf(shape, isVisual) };
    const halves = (name: string, count: number) =>
      readNumbers(shape, name, count).map((length) => length / 2);
    let size: number[];
    if (type === "box") size = halves("size", 3);
    else if (type === "sphere") size = readNumbers(shape, "radius", 1);
    else if (type === "cylinder" || type === "capsule") {
      size = [...readNumbers(shape, "radius", 1), ...halves("length", 1)];
    } else throw new ModelFault(shape, "expected a box, a cylinder, a capsule, a sphere or a mesh");
    if (size.every((length) => length > 0)) return { type, size };
    throw new ModelFault(shape, "its size must be above 0");
  }

  /** A visual is weighed as a shell, so that it may be flat or open. */
  private meshOf(shape: Element, isVisual: boolean): string | undefined {
    const file = readText(shape, "filename");
    const scale = numbersOr(shape, "scale", [1, 1, 1]);
    const key = [isVisual, scale, file].join();
    if (!this.meshes.has(key)) {
      const name = `${stemOf(file)}_${this.meshes.size}`;
      const inertia = isVisual ? "shell" : undefined;
      this.meshes.set(key, createElement("mesh", shape, { name, file, scale, inertia }));
    }
    return this.meshes.get(key)?.attributes.name;
  }
}

/** Hides a link's collision shapes behind its visuals, and shows them if it has none that can be read. */
export function showBareCollisions(root: Element): void {
  for (const body of elementsOf(root)) {
    const geoms = childrenOf(body, "geom").map(({ attributes }) => attributes);
    const isDressed = geoms.some(({ group }) => group === VISUAL_GROUP);
    for (const geom of geoms) {
      if (geom.contype === undefined && geom.type !== "plane") {
        geom.group = isDressed ? COLLISION_GROUP : undefined;
      }
    }
  }
}
