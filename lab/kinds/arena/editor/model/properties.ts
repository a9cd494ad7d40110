/** The fields of the property panels. Titles, units, ranges and checks come from the schema. */
import type { Setting, SettingValue } from "worldfork";
import * as z from "zod";
import {
  arenaSchema,
  describeField,
  fieldOf,
  formatPath,
  type Path,
  parsePath,
} from "#lab-support";
import type { Json } from "../../../../state/fields.js";
import type { Field } from "../../../../ui/field.js";
import { words } from "../../../../ui/format.js";
import { agentTypesOf, withType } from "./additions.js";
import { tidy } from "./motion.js";
import { layoutOf, planOf } from "./plan.js";
import { valueAt, withValue } from "./values.js";

/** Its key is the path of the value. */
export interface Property extends Field {
  title: string;
  /** The value in effect: written, inherited or the default. */
  value?: SettingValue;
  schema: z.ZodType;
  /** `undefined` takes the key out, so that the inherited value or the default holds. */
  write(source: Json, value: SettingValue | undefined): Json;
}

export interface Group {
  title: string;
  /** Whether it starts closed. */
  folded?: boolean;
  properties: Property[];
}

const NONE = "none";

function bare(schema: z.ZodType): z.ZodType {
  const isWrapper = "innerType" in schema.def;
  return isWrapper ? bare((schema as z.ZodOptional<z.ZodType>).unwrap()) : schema;
}

/** `json` tells the options of a union apart. */
function schemaAt(schema: z.ZodType, json: unknown, path: Path): z.ZodType {
  const inner = bare(schema);
  if (inner instanceof z.ZodUnion) {
    const options = inner.options as z.ZodObject[];
    const fits = options.find(({ shape }) => shape.kind.safeParse(valueAt(json, ["kind"])).success);
    return schemaAt(fits ?? options[0], json, path);
  }
  if (path.length === 0) return inner instanceof z.ZodObject ? inner : schema;
  const [step, ...rest] = path;
  const child =
    inner instanceof z.ZodArray ? inner.element : (inner as z.ZodObject).shape[step as string];
  return schemaAt(child, valueAt(json, [step]), rest);
}

/** By a field's key, with no index in it. The schema's titles are those of the JSON's keys. */
const TITLES: Record<string, string | undefined> = {
  "evaluation.metric": "Goal counts",
  "presentation.score.metric": "Score counts",
  "presentation.score.label": "Score label",
  "presentation.score.divisor": "Count per point",
  "presentation.progress.metric": "Progress counts",
  "presentation.progress.label": "Progress label",
  "presentation.progress.cycle": "Count per round",
  "physics.dt": "Time step",
  "bodies.agent_type": "Type",
  "bodies.actuator.kind": "Moves by",
  "bodies.angular_drag": "Drag on spin",
  "bodies.actuator.yaw_response": "Steering response",
  "gravity.softening": "Core radius",
  "tethers.automatic": "Catches rocks",
};

const METRICS = {
  gates: "Gates",
  lap: "Laps",
  pickups: "Pickups",
  deliveries: "Deliveries",
  wallFrames: "Frames on a wall",
  reward: "Reward",
};
const ACTUATORS = { vector: "One engine", holonomic: "Thrust all round", kart: "Wheels" };
const DEGREES = 180 / Math.PI;

/** People read and type degrees. The file keeps radians, and keeps them exactly unless they are changed. */
function inDegrees(property: Property): Property {
  const { key, unit, value, min = -Infinity, max = Infinity } = property;
  if (!unit?.startsWith("rad")) return property;
  const degrees = (radians: unknown, round = Math.round) =>
    round(100 * DEGREES * Number(radians)) / 100 + 0;
  const shown = value === undefined ? undefined : degrees(value);
  const field = {
    ...property,
    unit: unit.replace("rad", "°"),
    default: degrees(property.default),
    min: degrees(min, Math.ceil),
    max: degrees(max, Math.floor),
  };
  const radians = (next: SettingValue) => (next === shown ? value : tidy(Number(next) / DEGREES));
  return {
    ...field,
    value: shown,
    schema: fieldOf(key, field),
    write: (source, next) => property.write(source, next === undefined ? next : radians(next)),
  };
}

const descriptions = new WeakMap<z.ZodType, Setting>();

function propertyOf(path: Path, schema: z.ZodType, value: unknown): Property {
  const field = descriptions.get(schema) ?? describeField(schema);
  descriptions.set(schema, field);
  const effective = value ?? schema.meta()?.default;
  return inDegrees({
    ...field,
    title: TITLES[path.filter((step) => typeof step === "string").join(".")] ?? field.title ?? "",
    key: formatPath(path),
    unit: bare(schema).meta()?.unit as string | undefined,
    value: Number.isNaN(value) ? undefined : (effective as SettingValue | undefined),
    schema,
    write: (source, next) => withValue(source, path, next),
  });
}

/** The scene with its defaults, and with what its bodies inherit. */
function effective(source: Json): Json {
  const { scene, resolved } = layoutOf(source);
  return { ...scene, bodies: resolved };
}

/** The fields at a path: one for a plain value, two for a point, all of an object's, none for a list. */
function at(source: Json, path: Path, scene = effective(source)): Property[] {
  const schema = schemaAt(arenaSchema, scene, path);
  const inner = bare(schema);
  const value = valueAt(scene, path);
  if (inner instanceof z.ZodObject) {
    return Object.keys(inner.shape).flatMap((key) => at(source, [...path, key], scene));
  }
  if (["array", "record"].includes(inner.def.type)) return [];
  const whole = propertyOf(path, schema, value);
  if (!(inner instanceof z.ZodTuple)) return [whole];
  const pair = (value ?? [0, 0]) as number[];
  return ["x", "y"].map((axis, index) => ({
    ...propertyOf([...path, index], inner.def.items[index] as z.ZodType, pair[index]),
    title: path[0] === "size" ? ["Width", "Height"][index] : `${whole.title || "Position"} ${axis}`,
    description: whole.description,
    unit: whole.unit ?? "m",
    write: (scene, next) =>
      next === undefined ? scene : withValue(scene, path, pair.with(index, Number(next))),
  }));
}

const under = (source: Json, parent: Path, keys: string): Property[] =>
  keys.split(" ").flatMap((key) => at(source, [...parent, ...key.split(".")]));

/** A list to pick from, in which the present value is always found. */
function choice(property: Property, labels: Record<string, string>, write = property.write) {
  const value = String(property.value ?? NONE);
  const all = Object.hasOwn(labels, value) ? labels : { ...labels, [value]: words(value) };
  return {
    ...property,
    default: "",
    value,
    schema: z.string(),
    options: Object.keys(all),
    labels: all,
    write: (source, next) => write(source, next === NONE ? undefined : next),
  } satisfies Property;
}

const named = (names: readonly string[]) => Object.fromEntries(names.map((n) => [n, words(n)]));

function bodyGroups(source: Json, index: number): Group[] {
  const path = ["bodies", index];
  const { resolved, bodies } = layoutOf(source);
  const { vertices, controlled, actuator } = resolved[index];
  const own = (keys: string) => under(source, path, keys);
  const [type, radius, model] = own("agent_type radius visual.model");
  const size = bodies[index].radius;
  const scaled: Property = {
    ...radius,
    description: "To the farthest corner. A change scales the shape.",
    value: Number(size.toPrecision(4)),
    write(scene, next = size) {
      const scale = (part: number) => Number(((part * Number(next)) / size).toPrecision(5));
      const points = vertices?.map((point) => point.map(scale));
      return withValue(scene, [...path, "vertices"], points);
    },
  };
  // A body's actuator replaces its type's as a whole, so a change starts from a copy of that.
  const actuatorPath = [...path, "actuator"];
  const inherited = valueAt(source, resolved[index].pathOf("actuator"));
  const [kind, ...options] = at(source, actuatorPath);
  const drive = [
    choice(kind, ACTUATORS, (scene, next) => withValue(scene, actuatorPath, { kind: next })),
    ...(actuator ? options : []).map((option) => ({
      ...option,
      write: (scene: Json, next?: SettingValue) =>
        option.write(withValue(scene, actuatorPath, inherited), next),
    })),
  ];
  const types = { [NONE]: "None", ...agentTypesOf(source) };
  const models = { [NONE]: "Default", ...named(["rocket", "kart", "drone", "harvester"]) };
  const common = [
    choice(type, types, (scene, next) =>
      type.write(next ? withType(scene, String(next)) : scene, next),
    ),
    ...own("position angle"),
    vertices ? scaled : radius,
    ...own("mass"),
  ];
  const vehicle = {
    Drive: [...own("thrust torque"), ...drive],
    Looks: [choice(model, models), ...own("visual.color visual.scale")],
  };
  return grouped(common, {
    Role: own("controlled flight_capable cargo respawn"),
    ...(controlled && vehicle),
    "Motion and contact": own("velocity omega drag angular_drag inertia restitution friction"),
  });
}

function grouped(common: Property[], folded: Record<string, Property[]> = {}): Group[] {
  return [
    { title: "", properties: common },
    ...Object.entries(folded).map(([title, properties]) => ({ title, properties, folded: true })),
  ];
}

/** The properties of one shape, or of one point of a wall. */
export function groupsOf(source: Json, id: string): Group[] {
  const path = parsePath(id);
  if (path[0] === "bodies") return bodyGroups(source, Number(path[1]));
  if (path[0] !== "boundary" && path[0] !== "holes") {
    return grouped(at(source, path).filter(({ key }) => !/\.[ab]$/.test(key)));
  }
  const wallPath = path.slice(0, path[0] === "holes" ? 2 : 1);
  const wall = planOf(source).walls.find((wall) => wall.id === formatPath(wallPath));
  if (!wall || path.length === wallPath.length) return [];
  // The wall may be a rectangle that is not written, or repeat its first point.
  const opened = (scene: Json) => withValue(scene, wallPath, wall.points);
  return grouped(
    at(opened(source), path).map((axis) => ({
      ...axis,
      write: (scene, next) => axis.write(opened(scene), next),
    })),
  );
}

/** The fields that shapes have in common, written to all of them. A value that differs is blank. */
export function sharedGroups(source: Json, ids: readonly string[]): Group[] {
  const [first, ...others] = ids.map((id) => groupsOf(source, id));
  if (others.length === 0) return first;
  const find = (groups: Group[], { title }: Property) =>
    groups.flatMap((group) => group.properties).find((other) => other.title === title);
  const share = (property: Property): Property[] => {
    const twins = others.map((groups) => find(groups, property)).filter((twin) => !!twin);
    if (twins.length < others.length || property.title.startsWith("Position")) return [];
    const isMixed = twins.some(({ value }) => value !== property.value);
    const write: Property["write"] = (scene, next) =>
      [property, ...twins].reduce((result, each) => each.write(result, next), scene);
    return [{ ...property, value: isMixed ? undefined : property.value, write }];
  };
  return first.map((group) => ({ ...group, properties: group.properties.flatMap(share) }));
}

/** An object that exists only while it names a metric. `fresh` holds its other required keys. */
function metricGroup(source: Json, title: string, path: Path, none: string, fresh = {}): Group {
  const [metric, ...rest] = at(source, path);
  const isGoal = path[0] === "evaluation";
  const labels = { [NONE]: none, ...METRICS, ...(isGoal && { survival: "Frames survived" }) };
  const picker = choice(metric, labels, (scene, next) =>
    withValue(scene, path, next && { ...fresh, ...(valueAt(scene, path) as Json), metric: next }),
  );
  return { title, folded: !isGoal, properties: [picker, ...(metric.value ? rest : [])] };
}

export function sceneGroups(source: Json): Group[] {
  const own = (keys: string) => under(source, [], keys);
  const [task, flight, scenery] = own("task environment.flight environment.kind");
  const hasTanks = layoutOf(source).scene.cargo !== undefined;
  const tanks: Property = {
    ...propertyOf(["cargo"], z.boolean(), hasTanks),
    ...arenaSchema.shape.cargo.unwrap().meta(),
    write: (scene, on) => withValue(scene, ["cargo"], on ? {} : undefined),
  };
  const [common, ...folded] = grouped(
    [
      ...own("name"),
      choice(task, { navigation: "General", ...named(["harvest", "forage", "tandem"]) }),
      ...own("size"),
      choice(flight, { [NONE]: "Auto", true: "On", false: "Off" }, (scene, next) =>
        flight.write(scene, next && next === "true"),
      ),
    ],
    {
      "Pickups and tanks": [...own("respawn_seconds"), tanks, ...(hasTanks ? own("cargo") : [])],
      "Rocks and formation": own("keep_delivered_rocks hook_mass formation_distance"),
      Physics: own("physics environment.downward_gravity"),
      "Words and scenery": [
        ...own("description presentation.task_label"),
        choice(scenery, named(["arena", "circuit"])),
      ],
    },
  );
  return [
    common,
    metricGroup(source, "Goal", ["evaluation"], "None", { target: 1 }),
    metricGroup(source, "Score", ["presentation", "score"], "Automatic"),
    metricGroup(source, "Progress", ["presentation", "progress"], "None"),
    ...folded,
  ];
}
