/** Builds a scene's first world, and binds its actions, measures and rewards to what is in it. */
import { WorldforkError } from "../../../core/errors.js";
import { type Path, parsePath, show } from "../../../core/problems.js";
import type { Agent, Channel } from "../../../core/scene.js";
import type { Findings } from "../../../core/validate.js";
import type { Body, Handle } from "../world/handles.js";
import type { World } from "../world/world.js";
import type { Drive, Gauge, Look, Named } from "./component.js";
import { type ComponentKey, componentList } from "./components/index.js";
import { type Condition, compileCondition } from "./conditions.js";
import { AlreadyReported, Names } from "./names.js";
import { ACTIONS, MEASURES, type WrittenScene } from "./schema.js";

/** One entry of a component's list, as built. */
export interface Thing {
  readonly name: string;
  readonly color?: string;
  readonly look?: Look;
  readonly handle: Handle;
  /** From its component's `looks`. */
  readonly looks?: unknown;
}

export interface Part extends Thing {
  readonly handle: Body;
  /** The entry that it is, or is a part of. */
  readonly owner: Thing;
}

export type Jitter = WrittenScene["start_jitter"][number] & { readonly bodies: readonly Body[] };

export const COUNTERS = componentList.flatMap(([, { counters = {} }]) =>
  Object.entries(counters).map(([name, counter]) => ({ name, ...counter })),
);
const RESERVED_METRICS = ["reward", "survival", ...COUNTERS.map(({ name }) => name)];

export function variantOf<V extends { tag: string }>(variants: readonly V[], tag: string): V {
  return variants.find((variant) => variant.tag === tag) as V;
}

/** Each pass goes on after an error, so that all come at once. */
export class Rig {
  readonly names = new Names();
  readonly things = {} as Record<ComponentKey, Thing[]>;
  /** The bodies of `inspect().bodies`. */
  readonly parts: Part[] = [];
  readonly channels: Channel[] = [];
  readonly agents: (Agent & { readonly body: Body })[] = [];
  readonly drives: { readonly drive: Drive; readonly first: number }[] = [];
  readonly measures: { readonly name: string; readonly kind: string; readonly read: Gauge }[] = [];
  readonly rewards: { readonly measure: number; readonly weight: number; readonly per: string }[];
  /** Where the scene refers to something by name, with a number that stands for that name. */
  readonly references: [Path, number][] = [];
  /** Indices of measures. */
  readonly observed: number[];
  readonly endings: Condition[];
  readonly jitters: Jitter[];
  /** The scene's factor on the forces and torques of actions. */
  readonly thrust: number;

  constructor(
    scene: WrittenScene,
    world: World,
    private readonly findings: Findings,
  ) {
    const { names } = this;
    this.thrust = scene.factors.thrust;
    this.build(scene, world);
    this.bindAgents(scene, world);
    this.bindMeasures(scene, world);
    this.rewards = Object.entries(scene.rewards).flatMap(([name, term]) =>
      this.attempt(["rewards", name], () => ({
        ...term,
        measure: names.find("measure", term.measure, "measure"),
      })),
    );
    this.observed = scene.observations
      ? this.each("observations", scene.observations, (name) => names.find("measure", name))
      : this.measures.map((_, index) => index);
    this.endings = this.each("endings", scene.endings, (ending) => compileCondition(ending, names));
    this.jitters = this.each("start_jitter", scene.start_jitter, (jitter) => {
      const chosen = jitter.names.map((name, index) => names.find(undefined, name, "names", index));
      const parts = this.parts.filter(
        ({ handle, owner }) => chosen.includes(handle) || chosen.includes(owner.handle),
      );
      return { ...jitter, bodies: parts.map(({ handle }) => handle) };
    });
  }

  private build(scene: WrittenScene, world: World): void {
    for (const [key, component] of componentList) {
      const entries: Named[] = scene[key];
      this.things[key] = this.each(
        key,
        entries,
        ({ name: given, color, look, ...entry }, index) => {
          const name = given ?? `${key}[${index}]`;
          const handle = this.names.guard(name, () => component.build(world, entry, this.names));
          for (const warning of component.warnings?.(world, handle) ?? [])
            this.findings.warn([key, index], warning);
          const owner = { name, color, look, handle, looks: component.looks?.(world, handle) };
          this.names.add(name, component.noun, owner.handle);
          for (const [part, body] of Object.entries(component.parts?.(world, handle) ?? {})) {
            if (part) this.names.add(`${name}.${part}`, "body", body);
            this.parts.push({ name: part ? `${name}.${part}` : name, color, handle: body, owner });
          }
          return owner;
        },
      );
    }
  }

  private bindAgents(scene: WrittenScene, world: World): void {
    const { channels, names } = this;
    this.each("agents", scene.agents, (agent, index) => {
      const firstChannel = channels.length;
      for (const [at, entry] of agent.actions.entries()) {
        this.attempt(["agents", index, "actions", at], () => {
          const drive = variantOf(ACTIONS, entry.kind).use(entry, names, world);
          this.drives.push({ drive, first: channels.length });
          for (const channel of drive.channels) {
            const own = drive.channels.length > 1 ? `${entry.name}.${channel.name}` : entry.name;
            channels.push({ ...channel, name: (entry.name && own) || channel.name });
          }
        });
      }
      const body = names.find("body", agent.body, "body");
      this.agents.push({ firstChannel, channelCount: channels.length - firstChannel, body });
    });
  }

  private bindMeasures(scene: WrittenScene, world: World): void {
    const { measures, names } = this;
    this.each("measures", scene.measures, (entry, index) => {
      const { name } = entry;
      if (RESERVED_METRICS.includes(name)) {
        const message = `${show(name)} is the name of a built-in metric`;
        this.findings.error(["measures", index, "name"], message);
      }
      const read = names.guard(name, () =>
        variantOf(MEASURES, entry.kind).use(entry, names, world),
      );
      names.add(name, "measure", measures.length);
      measures.push({ name, kind: entry.kind, read });
    });
  }

  private each<Item, T>(
    key: string,
    items: readonly Item[],
    make: (item: Item, index: number) => T,
  ): T[] {
    return items.flatMap((item, index) => this.attempt([key, index], () => make(item, index)));
  }

  /** The result in a list, or an empty list once the error has been noted under `path`. */
  private attempt<T>(path: Path, make: () => T): T[] {
    const outer = this.names.onFind;
    this.names.onFind = (within, order) => this.references.push([[...path, ...within], order]);
    try {
      return [make()];
    } catch (error) {
      if (error instanceof AlreadyReported) return [];
      if (!(error instanceof WorldforkError)) throw error;
      const bare = {
        path: error.path ?? "",
        message: error.message.replace(`${error.path}: `, ""),
      };
      for (const problem of error.problems.length > 0 ? error.problems : [bare]) {
        this.findings.error([...path, ...parsePath(problem.path)], problem.message);
      }
      return [];
    } finally {
      this.names.onFind = outer;
    }
  }
}
