/** Edits that bring something new into a scene. */
import { agentCatalogue, layCircuit, type Ring, type Vec } from "worldfork/arena";
import type { Json } from "../../../../state/fields.js";
import { append, type Edit, refusal } from "./edits.js";
import { carry, tidy } from "./motion.js";
import { type DiscList, idOf, layoutOf } from "./plan.js";
import { isSame, listAt, valueAt, withValue } from "./values.js";

/** Seen from above, so that placing a flier does not turn gravity on. */
export function blankArena(): Json {
  return {
    version: 1,
    name: "New scene",
    size: [48, 32],
    environment: { flight: false },
    rewards: { distance_squared: 0 },
    bodies: [],
  };
}

/** Light enough for any vehicle of the catalogue to tow. */
const ROCK = {
  cargo: true,
  respawn: true,
  mass: 0.3,
  drag: 0.4,
  vertices: [
    [1.1, 0.1],
    [0.5, 0.9],
    [-0.6, 0.9],
    [-1, -0.1],
    [-0.5, -0.9],
    [0.6, -0.9],
  ],
};

const STOCK = {
  bodies: ROCK,
  gravity: { strength: 20, softening: 2 },
  pickups: { radius: 0.5 },
  bases: { radius: 3.5 },
  refineries: { radius: 3.5 },
  gates: { radius: 3 },
} satisfies Record<DiscList, Json>;

export function place(source: Json, list: DiscList, position: Vec): Edit {
  return append(source, list, [{ position, ...STOCK[list] }]);
}

/** Labels by name: the catalogue's types, and the scene's own, which win. */
export function agentTypesOf(source: Json): Record<string, string> {
  const types = { ...agentCatalogue(), ...layoutOf(source).scene.agent_types };
  return Object.fromEntries(
    Object.entries(types).map(([name, { label }]) => [name, label ?? name]),
  );
}

/** A scene embeds the types that it uses, so that its file stands alone. */
export function withType(source: Json, type: string): Json {
  const path = ["agent_types", type];
  return valueAt(source, path)
    ? source
    : withValue(source, path, valueAt(agentCatalogue(), [type]));
}

export function placeAgent(source: Json, type: string, position: Vec): Edit {
  const angle = layoutOf(source).flight ? 1.5708 : 0;
  return append(withType(source, type), "bodies", [{ agent_type: type, position, angle }]);
}

export const looseHook = (a: number): Json => ({ a, b: -1, automatic: true, hook_range: 2.8 });

/** With a `b` of −1 the tether is loose. One that is loose or tows a rock catches by itself. */
export function addTether(source: Json, a: number, b: number): Edit {
  const { resolved } = layoutOf(source);
  if (a === b) throw refusal("A tether joins two different bodies.");
  // Only the holder of a tether tows, so a vehicle holds it whichever end came first.
  if (resolved[b]?.controlled && !resolved[a].controlled) return addTether(source, b, a);
  const catches = b < 0 || (resolved[a].controlled && resolved[b].cargo);
  if (!catches) return append(source, "tethers", [{ a, b }]);
  // The hook that a vehicle was given is the one to tie to the rock.
  const given = listAt(source, "tethers").findIndex((own) => isSame(own, looseHook(a)));
  const tether = { ...looseHook(a), b };
  if (given < 0 || b < 0) return append(source, "tethers", [tether]);
  const selection = [idOf("tethers", given)];
  return { source: withValue(source, ["tethers", given], tether), selection };
}

/** The two keep their present distance. */
export function addPair(source: Json, a: number, b: number): Edit {
  const { resolved, formationPairs } = layoutOf(source);
  if (a === b || !resolved[a]?.controlled || !resolved[b]?.controlled) {
    throw refusal("A formation pair joins two different vehicles.");
  }
  const twin = formationPairs.findIndex(
    (pair) => pair.a === Math.min(a, b) && pair.b === Math.max(a, b),
  );
  if (twin >= 0) return { source, selection: [idOf("formation_pairs", twin)] };
  const [[ax, ay], [bx, by]] = [resolved[a].position, resolved[b].position];
  const distance = Math.max(1, Math.round(10 * Math.hypot(bx - ax, by - ay))) / 10;
  return append(source, "formation_pairs", [{ a, b, distance }]);
}

export function addWall(source: Json, wall: "boundary" | "hole", points: Ring): Edit {
  if (points.length < 3) throw refusal("Click at least three corners.");
  if (wall === "hole") return append(source, "holes", [points]);
  return { source: { ...source, boundary: points }, selection: ["boundary"] };
}

/** Between the vehicles of the starting grid, m. */
const GRID_GAP = 0.8;

/** The point that lies `distance` before the first of a closed line, and the heading there. */
function behindStart(line: Ring, distance: number): { position: Vec; angle: number } {
  for (let i = 0, left = distance; ; i++) {
    const [[ax, ay], [bx, by]] = [
      line.at(-(i + 1) % line.length),
      line.at(-i % line.length),
    ] as Ring;
    const length = Math.hypot(bx - ax, by - ay);
    const share = left / length;
    left -= length;
    if (left > 0) continue;
    const position = carry([bx, by], { shift: [share * (ax - bx), share * (ay - by)] });
    return { position, angle: tidy(Math.atan2(by - ay, bx - ax)) };
  }
}

/** Replaces the walls and gates, makes one lap the goal, and lines up the vehicles, or else a kart. */
export function addCircuit(source: Json, corners: Ring, width: number): Edit {
  const { scene, resolved } = layoutOf(source);
  const { environment, ...layout } = layCircuit({ size: scene.size, corners, width });
  const lap = layout.gates.length;
  const hasVehicle = resolved.some(({ controlled }) => controlled);
  let result = hasVehicle ? source : placeAgent(source, "kart", [0, 0]).source;
  let distance = GRID_GAP;
  const grid = layoutOf(result);
  grid.resolved.forEach(({ controlled }, index) => {
    if (!controlled) return;
    const radius = grid.bodies[index].radius || 1;
    const pose = behindStart(environment.centerline, distance + radius);
    distance += 2 * radius + GRID_GAP;
    const path = ["bodies", index];
    result = withValue(result, path, { ...(valueAt(result, path) as Json), ...pose });
  });
  const merged = (key: string, values: Json) => ({
    [key]: { ...(source[key] as Json), ...values },
  });
  return {
    source: {
      ...result,
      ...layout,
      ...merged("environment", { ...environment, flight: false }),
      ...merged("evaluation", { metric: "gates", target: lap }),
      ...merged("presentation", {
        score: { metric: "gates", label: "Laps", divisor: lap },
        progress: { metric: "gates", label: "Gate", cycle: lap },
      }),
    },
    selection: [],
  };
}
