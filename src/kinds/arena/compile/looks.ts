/** What a view needs beyond the physics, checked and with its defaults. */
import type { LoadedPlugin } from "../../../core/plugin.js";
import type { Path } from "../../../core/problems.js";
import { type Presentation, unknownName } from "../../../core/scene-fields.js";
import type { Findings } from "../../../core/validate.js";
import type { WrittenScene } from "../schema/index.js";
import type { VisualPart } from "../schema/looks.js";
import type { ResolvedBody } from "./inherit.js";
import type { Layout } from "./layout.js";
import { activityOf, COUNTER_OF } from "./task.js";

export interface Visual {
  readonly model: string;
  /** CSS hex. If undefined, the model keeps its own colours. */
  readonly color?: string;
  readonly scale: number;
  /** Those of a kit; empty for other models. */
  readonly parts: readonly VisualPart[];
}

export interface BodyLooks {
  readonly role: "vehicle" | "rock" | "hook" | "body";
  readonly agentType?: string;
  readonly label: string;
  readonly visual: Visual;
}

export interface CircuitLabels {
  readonly id?: string;
  readonly name: string;
  readonly description: string;
  readonly difficulty: "Easy" | "Medium" | "Hard" | "Unrated";
  readonly direction?: "clockwise" | "counterclockwise";
  /** Always HTTPS. */
  readonly link?: string;
}

export interface ArenaLooks {
  /** As written: unlike the spec's, it may be `forage` or any other text. */
  readonly task: string;
  /** One for each body of the spec, hooks included. */
  readonly bodies: readonly BodyLooks[];
  readonly environment: Readonly<Omit<WrittenScene["environment"], "flight" | "downward_gravity">>;
  readonly circuit?: CircuitLabels;
  readonly presentation: Presentation;
}

const BUILT_IN = {
  models: { what: "a model", names: ["rocket", "kart", "drone", "harvester", "kit"] },
  environments: { what: "an environment", names: ["arena", "circuit"] },
};

const ROLE_LABELS = { vehicle: "Vehicle", rock: "Rock", hook: "Hook", body: "Body" };

const TASK_LABELS = new Map([
  ["harvest", "Harvest"],
  ["forage", "Forage"],
  ["tandem", "Formation"],
]);
const ACTIVITY_LABELS = {
  race: "Navigation",
  refine: "Forage",
  collect: "Forage",
  haul: "Delivery",
};
const SCORES = ["gates", "lap", "leaderGates", "pickups", "deliveries"];

/** A scene that names no score shows what its goal counts, or else what there is to count. */
export function defaultReadout(layout: Layout): { taskLabel: string; metric: string } {
  const { task, evaluation } = layout.scene;
  const activity = activityOf(layout);
  const counter = task === "forage" ? "pickups" : activity && COUNTER_OF[activity];
  return {
    taskLabel: TASK_LABELS.get(task) ?? ACTIVITY_LABELS[activity ?? "race"],
    metric: SCORES.find((name) => name === evaluation?.metric) ?? counter ?? "reward",
  };
}

function bodyLooks(body: ResolvedBody, scene: WrittenScene, findings: Findings): BodyLooks {
  const usual = scene.task === "forage" ? "kart" : "rocket";
  const { model = usual, color, scale = 1, parts } = body.visual ?? {};
  if (model === "kit" && !parts) {
    findings.error(
      [...body.pathOf("visual"), "parts"],
      "found nothing; expected the parts of the kit",
    );
  }
  const role = body.controlled ? "vehicle" : body.cargo ? "rock" : "body";
  const agentType = body.agent_type;
  const painted = (model === "kit" && parts?.map((part) => ({ color, ...part }))) || [];
  return {
    role,
    agentType,
    label: agentType ? (scene.agent_types[agentType]?.label ?? agentType) : ROLE_LABELS[role],
    visual: { model, color, scale, parts: painted },
  };
}

function circuitLabels({ circuit, name }: WrittenScene): CircuitLabels | undefined {
  if (!circuit) return undefined;
  const url = circuit.sources[0]?.url;
  const among = <Word extends string>(text: string | undefined, ...words: Word[]) =>
    words.find((word) => word.toLowerCase() === text?.toLowerCase());
  return {
    id: circuit.id,
    name: circuit.name ?? name,
    description: circuit.description,
    difficulty: among(circuit.difficulty, "Easy", "Medium", "Hard") ?? "Unrated",
    direction: among(circuit.direction, "clockwise", "counterclockwise"),
    link: url && /^https:\/\/\S+$/i.test(url) ? url : undefined,
  };
}

export function compileLooks(
  scene: WrittenScene,
  bodies: readonly ResolvedBody[],
  hookCount: number,
  plugins: readonly LoadedPlugin[],
  findings: Findings,
): Omit<ArenaLooks, "presentation"> {
  const { flight: _flight, downward_gravity: _gravity, ...environment } = scene.environment;
  function checkName(table: keyof typeof BUILT_IN, name: string | undefined, path: Path): void {
    const { what, names } = BUILT_IN[table];
    if (!name || names.includes(name)) return;
    if (plugins.some((plugin) => Object.hasOwn(plugin[table] ?? {}, name))) return;
    findings.error(path, unknownName(name, names, what));
  }
  checkName("environments", environment.kind, ["environment", "kind"]);
  for (const body of bodies) {
    checkName("models", body.visual?.model, [...body.pathOf("visual"), "model"]);
  }
  if (environment.kind === "circuit") {
    const missing = "found nothing; expected a value, since the environment is a circuit";
    if (!scene.boundary) findings.error(["boundary"], missing);
    for (const key of ["centerline", "width"] as const) {
      if (environment[key] === undefined) findings.error(["environment", key], missing);
    }
  }
  const hook: BodyLooks = {
    role: "hook",
    label: ROLE_LABELS.hook,
    visual: { model: "kit", scale: 1, parts: [] },
  };
  return {
    task: scene.task,
    bodies: [
      ...bodies.map((body) => bodyLooks(body, scene, findings)),
      ...Array(hookCount).fill(hook),
    ],
    environment,
    circuit: circuitLabels(scene),
  };
}
