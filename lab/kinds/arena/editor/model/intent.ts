/**
 * Supplies what an edit plainly means: a hook for a rock and a base, tanks for a refinery, a goal.
 * A value follows the scene only while it is the one that was supplied, so the user's own stay.
 */
import { activityOf, hasHaul, type Layout, lapOf, type Path } from "#lab-support";
import type { Json } from "../../../../state/fields.js";
import { looseHook } from "./additions.js";
import { append } from "./edits.js";
import { layoutOf } from "./plan.js";
import { isSame, valueAt, withValue } from "./values.js";

interface Rule {
  readonly path: Path;
  /** A written value that says no more than none does. */
  readonly unset?: unknown;
  implied(layout: Layout): unknown;
}

const GOAL_SECONDS = 30;
const MAX_TANK = 5;
/** A formation's default weights pay more for hovering side by side than for passing a gate. */
const FORMATION_WEIGHTS = { gate: 300, formation: 0.1 };

function goalOf(layout: Layout): Json | undefined {
  // A haul stays the goal beside gates or pickups, so that the scene warns of the conflict.
  const activity = hasHaul(layout) ? "haul" : activityOf(layout);
  const goals = {
    race: { metric: "gates", target: lapOf(layout).length },
    collect: { metric: "pickups", target: layout.scene.pickups.length },
    refine: { metric: "deliveries", target: 1 },
    haul: { metric: "deliveries", target: 1 },
  };
  return activity && { ...goals[activity], seconds: GOAL_SECONDS };
}

/** A tank holds what lies about, so that it fills without a wait for pickups to return. */
function tanksOf({ scene: { refineries, pickups } }: Layout): Json | undefined {
  if (refineries.length === 0) return undefined;
  return { capacity: Math.min(MAX_TANK, pickups.length || MAX_TANK) };
}

/** Each may depend on those before it. */
const RULES: Rule[] = [
  {
    path: ["task"],
    unset: "navigation",
    implied: ({ scene }) => (scene.formation_pairs.length > 0 ? "tandem" : undefined),
  },
  ...Object.entries(FORMATION_WEIGHTS).map(([term, weight]) => ({
    path: ["rewards", term],
    implied: ({ scene }: Layout) => (scene.task === "tandem" ? weight : undefined),
  })),
  { path: ["cargo"], implied: tanksOf },
  { path: ["evaluation"], implied: goalOf },
];

function follow(before: Json, after: Json, { path, unset, implied }: Rule): Json {
  const written = valueAt(before, path);
  const [old, next] = [implied(layoutOf(before)), implied(layoutOf(after))];
  const isSupplied = isSame(written === unset ? undefined : written, old);
  const isUntouched = isSame(valueAt(after, path), written);
  return isSupplied && isUntouched && !isSame(old, next) ? withValue(after, path, next) : after;
}

/** The goal and the readouts keep their number of laps when a lap gets longer or shorter. */
function recountLaps(before: Json, after: Json): Json {
  const { length: oldLength, writtenLength, isScored } = lapOf(layoutOf(before));
  const { length } = lapOf(layoutOf(after));
  if (length === oldLength || length === 0 || writtenLength === 0) return after;
  const [oldGates, gates] = [before, after].map((source) => layoutOf(source).scene.gates.length);
  const inLaps = (count: number) =>
    count % writtenLength === 0 ? (count / writtenLength) * length : count;
  const counts: [parent: Path, key: string, recount: (count: number) => number][] = [
    [["evaluation"], "target", inLaps],
    [["presentation", "score"], "divisor", (count) => (isScored ? length : count)],
    [
      ["presentation", "progress"],
      "cycle",
      (count) => (count === oldGates || count === writtenLength ? gates : count),
    ],
  ];
  return counts.reduce((result, [parent, key, recount]) => {
    const count = valueAt(before, [...parent, key]);
    const isUntouched = count !== undefined && count === valueAt(after, [...parent, key]);
    if (!isUntouched || valueAt(after, [...parent, "metric"]) !== "gates") return result;
    return withValue(result, [...parent, key], recount(Number(count)));
  }, after);
}

/** A vehicle gets a hook as it comes together with a rock and a base. One that is deleted stays so. */
function supplyHooks(before: Json, after: Json): Json {
  const [old, layout] = [layoutOf(before), layoutOf(after)];
  if (!hasHaul(layout)) return after;
  const firstNew = hasHaul(old) ? old.resolved.length : 0;
  const holders = new Set(layout.scene.tethers.map(({ a }) => a));
  const hooks = layout.resolved.flatMap(({ controlled }, body) =>
    controlled && body >= firstNew && !holders.has(body) ? [looseHook(body)] : [],
  );
  return append(after, "tethers", hooks).source;
}

/** `after` is what an edit has made of `before`. */
export function withIntent(before: Json, after: Json): Json {
  const followed = RULES.reduce((result, rule) => follow(before, result, rule), after);
  return supplyHooks(before, recountLaps(before, followed));
}
