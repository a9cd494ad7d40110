/** Leaves out an asset that cannot be read, where that changes only how the model looks. */
import { childOf, childrenOf, type Element, elementsOf } from "./element.js";
import { referencesOf } from "./files/references.js";

type Attributes = Element["attributes"];

interface Geom {
  readonly element: Element;
  /** It collides, or gives a moving body some of its mass. */
  readonly isPhysical: boolean;
}

/** The group that no viewer shows. */
const HIDDEN_GROUP = "5";
/** A tetrahedron too small to see. It keeps every name and index as the whole model has them. */
const STAND_IN = "0 0 0  1e-3 0 0  0 1e-3 0  0 0 1e-3";

const defined = (attributes: Attributes = {}): Attributes =>
  Object.fromEntries(Object.entries(attributes).filter(([, value]) => value !== undefined));

function geomClassesOf(model: Element): Map<string, Attributes> {
  const classes = new Map<string, Attributes>();
  function visit(element: Element, name: string, inherited: Attributes = {}): void {
    const values = { ...inherited, ...defined(childOf(element, "geom")?.attributes) };
    classes.set(name, values);
    for (const child of childrenOf(element, "default")) {
      visit(child, child.attributes.class ?? "", values);
    }
  }
  for (const main of childrenOf(model, "default")) visit(main, "main", classes.get("main"));
  return classes;
}

function geomsByMesh(model: Element): Map<string | undefined, Geom[]> {
  const classes = geomClassesOf(model);
  const settings = childrenOf(model, "compiler").map(({ attributes }) => defined(attributes));
  const compiler: Attributes = Object.assign({}, ...settings);
  const [low, high] = (compiler.inertiagrouprange ?? "0 5").trim().split(/\s+/).map(Number);
  const pairs = elementsOf(model).filter(({ tag }) => tag === "pair");
  const paired = new Set(pairs.flatMap(({ attributes }) => [attributes.geom1, attributes.geom2]));
  const geoms = new Map<string | undefined, Geom[]>();

  function add(element: Element, values: Attributes, weighs: boolean): void {
    const {
      name,
      mesh,
      contype = 1,
      conaffinity = 1,
      group = 0,
      density = 1,
      mass = density,
    } = values;
    const collides =
      Number(contype) !== 0 || Number(conaffinity) !== 0 || (name && paired.has(name));
    const isWeighed = weighs && Number(group) >= low && Number(group) <= high && Number(mass) !== 0;
    if (!geoms.has(mesh)) geoms.set(mesh, []);
    geoms.get(mesh)?.push({ element, isPhysical: Boolean(collides) || isWeighed });
  }

  function visit(parent: Element, inherited: string, moves: boolean, weighs: boolean): void {
    for (const element of parent.children) {
      const { tag, attributes, children } = element;
      const name = attributes.childclass ?? attributes.class ?? inherited;
      if (tag === "geom") {
        add(element, { ...classes.get(name), ...defined(attributes) }, weighs);
      } else if (tag === "body") {
        const hasJoint = children.some((child) => child.tag.endsWith("joint"));
        const { inertiafromgeom: rule = "auto" } = compiler;
        const fromGeoms = rule === "auto" ? !childOf(element, "inertial") : rule === "true";
        visit(element, name, moves || hasJoint, (moves || hasJoint) && fromGeoms);
      } else visit(element, name, moves, weighs);
    }
  }
  for (const world of childrenOf(model, "worldbody")) visit(world, "main", false, false);
  return geoms;
}

export class Visuals {
  private geoms?: Map<string | undefined, Geom[]>;

  constructor(private readonly model: Element) {}

  /** False, with nothing changed, if the physics depends on the asset. */
  omit(asset: Element): boolean {
    const { tag, attributes } = asset;
    if (tag === "skin") {
      for (const parent of this.model.children) {
        parent.children = parent.children.filter((child) => child !== asset);
      }
    } else if (tag === "texture") {
      const white = { builtin: "flat", rgb1: "1 1 1", rgb2: "1 1 1", width: "1", height: "1" };
      Object.assign(attributes, white, { gridsize: undefined, gridlayout: undefined });
    } else if (tag !== "mesh" || !this.hide(asset)) return false;
    for (const { attribute } of referencesOf(asset)) attributes[attribute] = undefined;
    attributes.content_type = undefined;
    return true;
  }

  private hide({ attributes }: Element): boolean {
    this.geoms ??= geomsByMesh(this.model);
    const users = this.geoms.get(attributes.name) ?? [];
    if (users.some(({ isPhysical }) => isPhysical)) return false;
    for (const { element } of users) element.attributes.group = HIDDEN_GROUP;
    Object.assign(attributes, { vertex: STAND_IN, scale: "1 1 1", inertia: "convex" });
    return true;
  }
}
