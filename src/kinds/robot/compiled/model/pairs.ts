/** Which geoms may touch, by MuJoCo's filters, and the parameters that each pair gets from its two. */
import type { ModelArrays } from "./arrays.js";
import type { Pair } from "./mechanism.js";
import { softnessOf, springOf } from "./softness.js";

/** MuJoCo's least coefficient of friction. */
const MIN_FRICTION = 1e-5;

interface Surface {
  readonly condim: number;
  readonly friction: readonly number[];
  readonly solref: readonly number[];
  readonly solimp: readonly number[];
}

type Mix = (a: number, b: number) => number;
const mean: Mix = (a, b) => (a + b) / 2;
const harmonic: Mix = (a, b) => (a * b === 0 ? 0 : (2 * a * b) / (a + b));
/** By the option `fricmix`. */
const FRICTION_MIXES: Mix[] = [Math.max, (a, b) => Math.sqrt(a * b), Math.min];

const mixed = (a: readonly number[], b: readonly number[], mix: Mix): number[] =>
  a.map((value, i) => mix(value, b[i]));

/** The option `solmix="series"`: two springs in a row, of which the softer has more say in the damping ratio. */
function inSeries(a: readonly number[], b: readonly number[]): number[] {
  const [[k1, b1], [k2, b2]] = [springOf(a), springOf(b)];
  if (k1 * k2 === 0) return [0, -(k1 === k2 ? harmonic(b1, b2) : k1 === 0 ? b1 : b2)];
  const ratio = ((k2 * b1) / Math.sqrt(k1) + (k1 * b2) / Math.sqrt(k2)) / (2 * (k1 + k2));
  const stiffness = harmonic(k1, k2);
  const damping = 2 * Math.sqrt(stiffness) * ratio;
  return a[0] > 0 && b[0] > 0 && damping > 0 ? [2 / damping, ratio] : [-stiffness, -damping];
}

function surfaceOf(m: ModelArrays, geom: number): Surface {
  const [slide, spin, roll] = m.row("geom_friction", geom, 3);
  return {
    condim: m.at("geom_condim", geom),
    friction: [slide, slide, spin, roll, roll],
    solref: m.row("geom_solref", geom, 2),
    solimp: m.row("geom_solimp", geom, 5),
  };
}

function surfaceBetween(m: ModelArrays, first: number, second: number): Surface {
  const [a, b] = [surfaceOf(m, first), surfaceOf(m, second)];
  const lead = m.at("geom_priority", first) - m.at("geom_priority", second);
  if (lead !== 0) return lead > 0 ? a : b;
  const { fricmix, solmix: isSeries } = m.model.opt;
  const areTimes = a.solref[0] > 0 && b.solref[0] > 0;
  return {
    condim: Math.max(a.condim, b.condim),
    friction: mixed(a.friction, b.friction, FRICTION_MIXES[fricmix]),
    solref: isSeries
      ? inSeries(a.solref, b.solref)
      : mixed(a.solref, b.solref, areTimes ? mean : Math.min),
    solimp: a.solimp.map((value, i) => (isSeries && i < 2 ? harmonic : mean)(value, b.solimp[i])),
  };
}

/** Bodies with no joint between them count as one, which never touches itself, or its parent unless that is the world. */
function filterOf(m: ModelArrays): (first: number, second: number) => boolean {
  const excluded = new Set(m.all("exclude_signature"));
  const weldOf = (body: number) => m.at("body_weldid", body);
  const isChild = (child: number, parent: number) =>
    parent !== 0 && weldOf(m.at("body_parentid", child)) === parent;
  const sparesParents = m.has("FILTERPARENT");
  const [types, affinities] = [m.all("geom_contype"), m.all("geom_conaffinity")];
  return (first, second) => {
    if (!((types[first] & affinities[second]) | (types[second] & affinities[first]))) return false;
    const [low, high] = [m.at("geom_bodyid", first), m.at("geom_bodyid", second)];
    const [a, b] = [weldOf(low), weldOf(high)];
    if (a === b || excluded.has((low << 16) + high)) return false;
    return !(sparesParents && (isChild(a, b) || isChild(b, a)));
  };
}

/**
 * Undefined if there are more than `limit`.
 * @internal
 */
export function readPairs(m: ModelArrays, limit: number): Pair[] | undefined {
  if (!m.has("CONTACT", "CONSTRAINT")) return [];
  const pairs = new Map<string, Pair>();
  /** With a `tag`, it takes the place of the one without, and of no other. */
  const add = (geoms: number[], margin: number, surface: Surface, tag = ""): void => {
    const bodies = geoms.map((geom) => m.at("geom_bodyid", geom));
    if (bodies.every((body) => m.at("body_treeid", body) < 0)) return;
    const [a, b] = geoms.sort((a, b) => m.at("geom_type", a) - m.at("geom_type", b) || a - b);
    const { condim, friction, solref, solimp } = surface;
    const mobility =
      m.at("body_invweight0", 2 * bodies[0]) + m.at("body_invweight0", 2 * bodies[1]);
    pairs.delete(`${a} ${b}`);
    pairs.set(`${a} ${b}${tag}`, {
      ...{ geoms: [a, b], margin, softness: softnessOf(m, solref, solimp, mobility) },
      friction: friction.slice(0, condim - 1).map((each) => Math.max(each, MIN_FRICTION)),
    });
  };
  const passes = filterOf(m);
  const margins = m.all("geom_margin");
  const colliding = [...margins.keys()].filter(
    (geom) => m.at("geom_contype", geom) | m.at("geom_conaffinity", geom),
  );
  for (const [index, b] of colliding.entries()) {
    for (const a of colliding.slice(0, index)) {
      if (passes(a, b)) add([a, b], margins[a] + margins[b], surfaceBetween(m, a, b));
    }
    if (pairs.size > limit) return undefined;
  }
  // A <pair> passes no filter, and takes the place of what its geoms would have mixed. Two alike both count.
  for (const [index, margin] of m.all("pair_margin").entries()) {
    const surface = {
      condim: m.at("pair_dim", index),
      friction: m.row("pair_friction", index, 5),
      solref: m.row("pair_solref", index, 2),
      solimp: m.row("pair_solimp", index, 5),
    };
    add([m.at("pair_geom1", index), m.at("pair_geom2", index)], margin, surface, ` #${index}`);
  }
  return pairs.size > limit ? undefined : [...pairs.values()];
}
