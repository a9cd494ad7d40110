/** Finds the things of a model by the names that a task gives. */
import { nearestName, show } from "../../../core/problems.js";
import type { Structure } from "../structure.js";
import { ExpressionFault } from "./vectors.js";

/** A name, or an index for a thing that has none; and where in an expression it stands. */
export interface Reference {
  readonly name: string | number;
  readonly at?: number;
}

/** `what` is a noun, such as "joint". Things without a name are empty in `names`. */
export function unknown(what: string, name: string, names: readonly string[]): string {
  const nearest = nearestName(name, names.filter(Boolean));
  const advice = nearest ? `the nearest valid name is ${show(nearest)}` : "none has a name";
  return `no ${what} is named ${show(name)}; ${names.length > 0 ? advice : "there are none"}`;
}

/** An accent is the same whether it is stored with its letter or after it. */
const indexIn = (names: readonly string[], name: string): number =>
  name ? names.findIndex((each) => each.normalize() === name.normalize()) : -1;

export function find(what: string, { name, at }: Reference, names: readonly string[]): number {
  if (typeof name === "number") {
    if (name in names) return name;
    throw new ExpressionFault(`there is no ${what} ${name}; the model has ${names.length}`, at);
  }
  const index = indexIn(names, name);
  if (index >= 0) return index;
  throw new ExpressionFault(unknown(what, name, names), at);
}

/**
 * Among several sorts of thing. MuJoCo lets a body, a site and a geom share a name: the first sort
 * that has it wins, unless the sort stands in front, as in `site:foot`.
 */
export function findAmong<Sort extends string>(
  { name, at }: Reference,
  sorts: Readonly<Record<Sort, readonly string[]>>,
  what: string,
): { sort: Sort; index: number } {
  if (typeof name === "number") {
    throw new ExpressionFault(`found ${name}; expected the name of a ${what}, in quotes`, at);
  }
  const all = Object.entries(sorts) as [Sort, readonly string[]][];
  for (const [sort, names] of all) {
    const index = indexIn(names, name);
    if (index >= 0) return { sort, index };
  }
  for (const [sort, names] of all) {
    if (!name.startsWith(`${sort}:`)) continue;
    const own = name.slice(sort.length + 1);
    const isIndex = /^\d+$/.test(own) && !names.includes(own);
    return { sort, index: find(sort, { name: isIndex ? Number(own) : own, at }, names) };
  }
  throw new ExpressionFault(
    unknown(
      what,
      name,
      all.flatMap(([, names]) => names),
    ),
    at,
  );
}

export const namesIn = (things: readonly { name: string }[]): string[] =>
  things.map(({ name }) => name);

/** A geom, the geoms of a body, or with `subtree:` those of a body and all below it. */
export function findGeoms({ bodies, geoms }: Structure, reference: Reference): number[] {
  const sorts = { body: namesIn(bodies), geom: namesIn(geoms), subtree: namesIn(bodies) };
  const { sort, index } = findAmong(reference, sorts, "body or geom");
  if (sort === "geom") return [index];
  const members = new Set([index]);
  if (sort === "subtree") {
    for (const [body, { parent }] of bodies.entries()) if (members.has(parent)) members.add(body);
  }
  const own = [...geoms.keys()].filter((geom) => members.has(geoms[geom].body));
  if (own.length === 0)
    throw new ExpressionFault(`${show(reference.name)} has no geoms`, reference.at);
  const colliding = own.filter((geom) => geoms[geom].collides);
  return colliding.length > 0 ? colliding : own;
}
