/** Narrows what collides in a compiled model. It has no room for more `<exclude>`s, so masks do that. */
import type { MjModel } from "@mujoco/mujoco";

export const MASK_BITS = 32;

const PAIR_ARRAYS = [
  ..."dim geom1 geom2 signature solref solreffriction solimp margin gap adhesion friction"
    .split(" ")
    .map((name) => `pair_${name}`),
  "name_pairadr",
] as (keyof MjModel)[];

/** Keeps the order, which MuJoCo relies on. `mj_name2id` does not work on a model that lost a pair. */
function keepPairs(model: MjModel, keeps: (one: number, other: number) => boolean): void {
  const { npair, pair_geom1: ones, pair_geom2: others } = model;
  const kept = [...Array(npair).keys()].filter((pair) => keeps(ones[pair], others[pair]));
  for (const name of PAIR_ARRAYS) {
    const array: Float64Array | Int32Array = model[name];
    const width = array.length / npair;
    for (const [to, from] of kept.entries()) {
      array.copyWithin(to * width, from * width, (from + 1) * width);
    }
  }
  model.npair = kept.length;
}

/** A body's masks are the union of its geoms'. */
function updateBodies(model: MjModel): void {
  for (const mask of ["contype", "conaffinity"] as const) {
    const [ofBodies, ofGeoms]: Int32Array[] = [model[`body_${mask}`], model[`geom_${mask}`]];
    ofBodies.fill(0);
    for (const [geom, body] of model.geom_bodyid.entries()) ofBodies[body] |= ofGeoms[geom];
  }
}

export function keepGeoms(model: MjModel, kept: ReadonlySet<number>): void {
  for (let geom = 0; geom < model.ngeom; geom++) {
    if (!kept.has(geom)) model.geom_contype[geom] = model.geom_conaffinity[geom] = 0;
  }
  model.flex_contype.fill(0);
  model.flex_conaffinity.fill(0);
  keepPairs(model, (one, other) => kept.has(one) && kept.has(other));
  updateBodies(model);
}

/** Nothing collides within a tree that cannot bend, so all such trees share one number. */
const RIGID = 0;

/**
 * Each `contype` gets a new bit for each tree that has it, and a `conaffinity` takes the bits of
 * those that it matched in other trees. False, with nothing changed, if the bits run out.
 */
export function stopSelfCollision(model: MjModel): boolean {
  const { body_rootid: roots, body_weldid: welds, geom_bodyid: bodies } = model;
  const bending = new Set<number>(
    roots.filter((root: number, body: number) => welds[body] !== welds[root]),
  );
  const trees = Array.from(bodies, (body: number): number =>
    bending.has(roots[body]) ? roots[body] : RIGID,
  );
  const parts = (["geom", "flex"] as const).flatMap((table) =>
    Array.from(model[`${table}_contype`], (contype: number, id) => {
      const tree = table === "geom" ? trees[id] : RIGID;
      return { table, id, tree, contype, sort: `${tree} ${contype}` };
    }),
  );
  const typed = parts.filter(({ contype }) => contype !== 0);
  const sorts = [...new Map(typed.map((part) => [part.sort, part])).values()];
  if (sorts.length > MASK_BITS) return false;

  const maskOf = (has: (other: (typeof parts)[number]) => boolean): number =>
    sorts.reduce((mask, other, bit) => (has(other) ? mask | (1 << bit) : mask), 0);
  const areApart = (one: number, other: number): boolean => one !== other || one === RIGID;
  for (const { table, id, tree, sort } of parts) {
    const affinities: Int32Array = model[`${table}_conaffinity`];
    model[`${table}_contype`][id] = maskOf((other) => other.sort === sort);
    affinities[id] = maskOf(
      (other) => (other.contype & affinities[id]) !== 0 && areApart(tree, other.tree),
    );
  }
  keepPairs(model, (one, other) => roots[bodies[one]] !== roots[bodies[other]]);
  updateBodies(model);
  return true;
}

/** It errs towards true: `<exclude>`s and the filter of parents are not looked at. */
export function hasPairs(model: MjModel): boolean {
  const { body_contype: types, body_conaffinity: affinities, body_weldid: welds } = model;
  const trees: Int32Array = model.body_treeid;
  const meet = (a: number, b: number): boolean =>
    welds[a] !== welds[b] && ((types[a] & affinities[b]) | (types[b] & affinities[a])) !== 0;
  return model.npair > 0 || trees.some((tree, a) => tree >= 0 && trees.some((_, b) => meet(a, b)));
}
