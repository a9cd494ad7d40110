/** Compiles a scene's targets, parameters, measures, rewards and ending into one graph. */
import { type Path, show } from "../../../core/problems.js";
import type { Findings } from "../../../core/validate.js";
import type { Quaternion, Vec3 } from "../inspection.js";
import type { WrittenScene } from "../schema.js";
import type { Structure } from "../structure.js";
import { AlreadyReported, compileExpression } from "./expression.js";
import type { NodeId } from "./graph.js";
import { unknown } from "./names.js";
import { WorldGraph } from "./sources.js";
import { ExpressionFault, shapeOf, sized, type Value } from "./vectors.js";

export interface Target {
  readonly name: string;
  /** For a mocap body: its index in `inspect().bodies`. */
  readonly body?: number;
  /** Where it starts, if neither the model nor its keyframe says. */
  readonly position?: Vec3;
  readonly quaternion?: Quaternion;
  readonly jitter: Vec3;
}

export interface Parameter {
  readonly name: string;
  readonly value: number;
  readonly min?: number;
  readonly max?: number;
}

export interface RewardTerm {
  readonly name: string;
  readonly weight: number;
  readonly per: "second" | "change" | "end";
  /** Its expression, or the name of its measure. */
  readonly text: string;
}

export interface Output {
  readonly name: string;
  readonly node: NodeId;
}

const RESERVED = ["reward", "survival", "__proto__"];

function targetsOf(written: WrittenScene, { mocaps, bodies }: Structure): Target[] {
  const own = mocaps.map((body) => ({
    name: bodies[body].name || `body${body}`,
    body: body - 1,
  }));
  const added = Object.keys(written.targets).filter(
    (name) => !own.some((each) => each.name === name),
  );
  return [...own, ...added.map((name) => ({ name }))].map((target) => {
    const given = Object.hasOwn(written.targets, target.name) && written.targets[target.name];
    return {
      ...target,
      jitter: [0, 0, 0],
      ...(Array.isArray(given) ? { position: given } : given),
    };
  });
}

/** A vector's components are `name[0]`, `name[1]`… */
export const outputsOf = (name: string, value: Value): Output[] =>
  value.map((node, i) => ({ name: value.length === 1 ? name : `${name}[${i}]`, node }));

/** Compiling goes on after a fault, so that all come at once. */
export class Task {
  readonly graph: WorldGraph;
  readonly targets: readonly Target[];
  readonly parameters: readonly Parameter[];
  /** The measures that are single numbers. */
  readonly metrics: Output[] = [];
  readonly rewards: readonly (RewardTerm & Output)[];
  readonly terminal: NodeId;
  /** Whether the goal is met. It is only worked out for a task that can end. */
  readonly atGoal: NodeId;
  /** The set `sensors`. */
  readonly observations: readonly Output[];
  readonly trace: Value;
  private readonly scope = new Map<string, Value | undefined>();
  private readonly measures = new Map<string, Value | undefined>();
  private readonly declared = new Set<string>();

  constructor(
    written: WrittenScene,
    structure: Structure,
    private readonly findings: Findings,
  ) {
    this.targets = targetsOf(written, structure);
    this.parameters = Object.entries(written.parameters).map(([name, given]) =>
      typeof given === "number" ? { name, value: given } : { name, ...given },
    );
    const graph = new WorldGraph(
      structure,
      this.targets.map(({ name }) => name),
    );
    this.graph = graph;
    this.scope.set("time", graph.state("time")).set("pi", graph.of(Math.PI));
    this.declareInputs(written);
    for (const [index, { name, value: text }] of written.measures.entries()) {
      const value = this.compile(["measures", index, "value"], text);
      this.declare(["measures", index, "name"], name, value);
      this.measures.set(name, value);
      if ((value?.length ?? 1) === 1) this.metrics.push({ name, node: value?.[0] ?? 0 });
    }
    this.rewards = Object.entries(written.rewards).map(([name, term]) => this.reward(name, term));
    [this.terminal] = this.compile(["terminal"], written.terminal ?? "0", 1) ?? [0];
    const goal = written.terminal ? written.evaluation : undefined;
    const metric = this.metrics.find(({ name }) => name === goal?.metric);
    this.atGoal =
      goal && metric
        ? graph.apply("atMost", graph.constant(goal.target), metric.node)
        : graph.constant(0);
    this.trace =
      (written.trace && this.compile(["trace"], written.trace, 3)) || this.defaultTrace();
    this.observations =
      written.observations?.flatMap((text, index) =>
        outputsOf(text, this.compile(["observations", index], text) ?? []),
      ) ?? this.defaultObservations();
  }

  private declareInputs(written: WrittenScene): void {
    const { graph } = this;
    for (const [index, { name }] of this.targets.entries()) {
      const position = graph.state("target_pos", { first: 3 * index, count: 3 });
      if (Object.hasOwn(written.targets, name)) this.declare(["targets", name], name, position);
      else this.scope.set(name, position);
    }
    for (const [
      index,
      { name, value, min = -Infinity, max = Infinity },
    ] of this.parameters.entries()) {
      const path = ["parameters", name];
      this.declare(path, name, graph.state("parameters", { first: index, count: 1 }));
      if (value < min || value > max)
        this.findings.error(path, `${value} is not between its min and max`);
    }
  }

  private declare(path: Path, name: string, value: Value | undefined): void {
    if (RESERVED.includes(name)) this.findings.error(path, `${show(name)} is a reserved name`);
    if (this.declared.has(name)) {
      this.findings.error(path, `${show(name)} already names a target, a parameter or a measure`);
    }
    this.declared.add(name);
    this.scope.set(name, value);
  }

  private reward(name: string, term: WrittenScene["rewards"][string]): RewardTerm & Output {
    const { measure, value: text = measure as string, weight, per } = term;
    const value =
      measure === undefined
        ? this.compile(["rewards", name, "value"], text, 1)
        : this.attempt(["rewards", name, "measure"], () => {
            const { measures } = this;
            if (measures.has(measure)) return sized(measures.get(measure) ?? [0], 1, show(measure));
            throw new ExpressionFault(unknown("measure", measure, [...measures.keys()]));
          });
    return { name, weight, per, text, node: value?.[0] ?? 0 };
  }

  private compile(path: Path, text: string, length?: 1 | 3): Value | undefined {
    return this.attempt(path, () => {
      const value = compileExpression(text, this.graph, this.scope);
      if (length === undefined || value.length === length) return value;
      const expected = length === 1 ? "a number, such as its norm or a component" : "a position";
      throw new ExpressionFault(`found ${shapeOf(value)}; expected ${expected}`, 0);
    });
  }

  private attempt(path: Path, make: () => Value): Value | undefined {
    try {
      return make();
    } catch (error) {
      if (error instanceof AlreadyReported) return undefined;
      if (!(error instanceof ExpressionFault)) throw error;
      const { at, message } = error;
      this.findings.error(path, at === undefined ? message : `at column ${at + 1}, ${message}`);
      return undefined;
    }
  }

  /** Else the base of a robot that is free to move, or the tip of one that is not. */
  private defaultTrace(): Value {
    const { graph } = this;
    const { bodies, joints } = graph.structure;
    const [first] = joints;
    const root = bodies[first?.body ?? 0].root;
    const isFree = first?.type === "free" || joints.filter(({ body }) => body === root).length > 2;
    const body = isFree ? root : bodies.findLastIndex((each) => each.root === root);
    return graph.watched[0] ?? graph.derived("subtree_com", { first: 3 * body, count: 3 });
  }

  private defaultObservations(): Output[] {
    const { graph } = this;
    const sensors = graph.structure.sensors.flatMap(({ name, data, needsForces }, index) =>
      outputsOf(name || `sensor${index}`, graph.derived("sensordata", data, needsForces)),
    );
    return [
      ...[...this.measures].flatMap(([name, value]) => outputsOf(name, value ?? [])),
      ...sensors,
    ];
  }
}
