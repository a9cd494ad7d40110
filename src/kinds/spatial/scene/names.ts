import { nearestName, type Path, show } from "../../../core/problems.js";
import { COMMAND, fault } from "../fields.js";
import type { Handle } from "../world/handles.js";

const ENTRY = { name: "The entry" };

/** Thrown for a name whose entry had an error of its own, which says all there is to say. */
export class AlreadyReported extends Error {}

/** The names that a scene gives to bodies, joints and features, and to its measures. */
export class Names {
  /** While set, hears of each name that is found: where it stands, and its place among all names. */
  onFind?: (path: Path, order: number) => void;
  private readonly things = new Map<string, { noun: string; value: number; order: number }>();
  private readonly names = new Map<number, string>();
  private readonly faulty = new Set<string>();

  add(name: string, noun: string, value: number): void {
    const taken = this.things.get(name);
    if (taken) throw fault(ENTRY, ["name"], `a ${taken.noun} is named ${show(name)} already`);
    this.things.set(name, { noun, value, order: this.things.size });
    if (noun !== "measure") this.names.set(value, name);
  }

  /** Makes what will bear a name. If that fails, later uses of the name add no errors of their own. */
  guard<T>(name: string, make: () => T): T {
    try {
      return make();
    } catch (error) {
      this.faulty.add(name);
      throw error;
    }
  }

  /** `path` is where the name was written. With no `noun`, any thing will do. */
  find<Noun extends string>(noun: Noun | undefined, name: string, ...path: Path): Handle<Noun> {
    const fits = (thing: { noun: string }) =>
      noun ? thing.noun === noun : thing.noun !== "measure";
    const thing = this.things.get(name);
    if (thing && fits(thing)) {
      this.onFind?.(path, thing.order);
      return thing.value as Handle<Noun>;
    }
    if (this.faulty.has(name.split(".")[0])) throw new AlreadyReported();
    const known = [...this.things].filter(([, other]) => fits(other)).map(([key]) => key);
    const nearest = nearestName(name, known);
    const advice =
      nearest === undefined ? "there is none before it" : `the nearest is ${show(nearest)}`;
    throw fault(COMMAND, path, `no ${noun ?? "thing"} is named ${show(name)}; ${advice}`);
  }

  /** Null for what has no name, such as debris. */
  nameOf(handle: Handle | null | undefined): string | null {
    return this.names.get(handle as number) ?? null;
  }
}
