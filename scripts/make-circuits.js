// Writes the racing presets in scenes/ from their centre lines. With --check, only compares them.
// It needs a build, and the next build takes in its output.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { formatJson } from "../dist/core/json-format.js";
import { cos, hypot, sin } from "../dist/core/math.js";
import { agentCatalogue } from "../dist/kinds/arena/catalogue.js";
import { layCircuit, lengthOf } from "../dist/kinds/arena/circuit.js";
import { compileArena } from "../dist/kinds/arena/compile/index.js";
import { signedArea } from "../dist/kinds/arena/geometry.js";
import { CIRCUITS } from "./circuits.js";

/** Tuned in the files themselves, so an existing file keeps its own. */
const TUNED_KEYS = ["evaluation", "rewards", "controller_defaults"];
/** The mean speed that a new circuit's goal asks for, m/s. */
const PACE = 9;
/** How far behind the start line the kart waits, m. */
const GRID = 2.5;
/** Radii of an obstacle's points, uneven so that it looks natural. */
const OUTLINE = [1, 0.9, 1.05, 0.88, 1, 0.94, 1.04];

const point = (x, y) => [x, y].map((value) => Math.round(value * 1000) / 1000);

function obstacle(plan, { gates, environment }, [gate, left, radius]) {
  // A layout with twice the gates has one halfway between each two, on the centre line.
  const gateSpacing = lengthOf(environment.centerline) / (2 * gates.length);
  const marks = layCircuit({ ...plan, gateSpacing }).gates.slice(2 * gate + 1);
  const [[ax, ay], [midX, midY], [bx, by]] = marks.map((mark) => mark.position);
  const across = left / hypot(bx - ax, by - ay);
  const [x, y] = [midX - across * (by - ay), midY + across * (bx - ax)];
  return OUTLINE.map((share, index) => {
    const angle = gate + (2 * Math.PI * index) / OUTLINE.length;
    return point(x + share * radius * cos(angle), y + share * radius * sin(angle));
  });
}

function sceneOf(id, { title, difficulty, character, plan, emblem, obstacles = [] }) {
  const layout = layCircuit(plan);
  const { size, boundary, holes, gates, environment } = layout;
  const { position, angle } = environment.start;
  const [x, y] = position;
  const lap = gates.length;
  return {
    version: 1,
    name: title,
    description: `Drive a kart through ${lap} gates in order to complete a lap. ${character}`,
    evaluation: {
      metric: "gates",
      target: lap,
      seconds: 5 * Math.ceil(lengthOf(environment.centerline) / PACE / 5),
    },
    controller_defaults: {
      algorithm: "fmc-warm",
      walkers: 64,
      horizon: 24,
      frames: 6,
      search_iterations: 4,
    },
    rewards: { progress: 1, gate: 30, wall_collision: 100, distance_squared: 0 },
    presentation: {
      task_label: "Time trial",
      score: { metric: "gates", label: "Laps", divisor: lap },
      progress: { metric: "gates", label: "Gate", cycle: lap },
    },
    circuit: {
      id,
      description: character,
      difficulty,
      direction: signedArea(environment.centerline) > 0 ? "counterclockwise" : "clockwise",
    },
    agent_types: { kart: agentCatalogue().kart },
    bodies: [
      { agent_type: "kart", position: point(x - GRID * cos(angle), y - GRID * sin(angle)), angle },
    ],
    size,
    gates,
    boundary,
    holes: [...holes, ...obstacles.map((design) => obstacle(plan, layout, design))],
    environment: { ...environment, sponsor: { position: emblem, size: 10 } },
  };
}

for (const [id, design] of Object.entries(CIRCUITS)) {
  const file = new URL(`../scenes/${id}.json`, import.meta.url);
  const existing = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
  const scene = sceneOf(id, design);
  for (const key of TUNED_KEYS) scene[key] = existing[key] ?? scene[key];
  compileArena(scene, []);
  if (isDeepStrictEqual(scene, existing)) continue;
  if (process.argv.includes("--check")) {
    console.error(`scenes/${id}.json is out of date. Run: node scripts/make-circuits.js`);
    process.exitCode = 1;
  } else {
    writeFileSync(file, `${formatJson(scene)}\n`);
  }
}
