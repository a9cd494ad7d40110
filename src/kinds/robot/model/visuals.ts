/** Leaves out an asset that cannot be read, where that changes only how the model looks. */
import { childOf, childrenOf, type Element, elementsOf } from "./element.js";
import { referencesOf } from "./files/references.js";

type Attributes = Element["attributes"];

/** A geom with what its classes give it, and whether its body takes mass from it. */
interface Geom {
  readonly element: Element;
  readonly values: Attributes;
  readonly isWeighed: boolean;
}

/** The group that no viewer shows. */
export const HIDDEN_GROUP = "5";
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

function geomsOf(model: Element): Geom[] {
  const classes = geomClassesOf(model);
  const settings = childrenOf(model, "compiler").map(({ attributes }) => defined(attributes));
  const compiler: Attributes = Object.assign({}, ...settings);
  const [low, high] = (compiler.inertiagrouprange ?? "0 5").trim().split(/\s+/).map(Number);
  const geoms: Geom[] = [];

  function visit(parent: Element, inherited: string, moves: boolean, weighs: boolean): void {
    for (const element of parent.children) {
      const { tag, attributes, children } = element;
      const name = attributes.childclass ?? attributes.class ?? inherited;
      if (tag === "geom") {
        const values = { ...classes.get(name), ...defined(attributes) };
        const group = Number(values.group ?? 0);
        geoms.push({ element, values, isWeighed: weighs && group >= low && group <= high });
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

function hideMesh(model: Element, mesh: Element): boolean {
  const { name } = mesh.attributes;
  const pairs = elementsOf(model).filter(({ tag }) => tag === "pair");
  const paired = pairs.flatMap(({ attributes }) => [attributes.geom1, attributes.geom2]);
  const isPhysical = ({ values, isWeighed }: Geom): boolean =>
    Number(values.contype ?? 1) !== 0 ||
    Number(values.conaffinity ?? 1) !== 0 ||
    (values.name !== undefined && paired.includes(values.name)) ||
    (isWeighed && Number(values.mass ?? values.density ?? 1) !== 0);
  const users = geomsOf(model).filter(({ values }) => values.mesh === name);
  if (users.some(isPhysical)) return false;
  for (const { element } of users) element.attributes.group = HIDDEN_GROUP;
  Object.assign(mesh.attributes, { vertex: STAND_IN, scale: "1 1 1", inertia: "convex" });
  return true;
}

/** False, with nothing changed, if the physics depends on the asset. */
export function omitVisual(model: Element, asset: Element): boolean {
  const { tag, attributes } = asset;
  if (tag === "skin") {
    for (const parent of model.children) {
      parent.children = parent.children.filter((child) => child !== asset);
    }
  } else if (tag === "texture") {
    const white = { builtin: "flat", rgb1: "1 1 1", rgb2: "1 1 1", width: "1", height: "1" };
    Object.assign(attributes, white, { gridsize: undefined, gridlayout: undefined });
  } else if (tag !== "mesh" || !hideMesh(model, asset)) return false;
  for (const { attribute } of referencesOf(asset)) attributes[attribute] = undefined;
  attributes.content_type = undefined;
  return true;
}
