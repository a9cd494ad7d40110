import { WorldforkError } from "../../../core/errors.js";
import { show } from "../../../core/problems.js";
import type { Handle } from "./handles.js";
import { clone } from "./plain.js";

/** One thing in a world. Both parts are plain data: JSON values, any number, and typed arrays. */
export interface Entry<H extends Handle = Handle, Spec = unknown, State = unknown> {
  readonly handle: H;
  /** Never changed in place, so snapshots share it and a cache may use it as a key. */
  readonly spec: Spec;
  /** Changed in place, so snapshots copy it. */
  readonly state: State;
}

export type Entries = ReadonlyMap<Handle, Entry>;

/** What a table needs of its world. */
export interface Registry {
  newHandle(identity: unknown): number;
  assertAlive(): void;
}

/** The specs of entries, and what has been worked out from them, by the function that did it. */
const derived = new WeakMap<Entries, { specs: unknown[]; results: Map<unknown, unknown> }>();

/** All things of one sort, in the order of their making. Whatever is in here forks with the world. */
export class Table<H extends Handle, Spec, State = undefined> {
  private entries = new Map<H, Entry<H, Spec, State>>();
  /** Whether a snapshot holds `entries` too, so that a change must copy them first. */
  private isShared = false;

  constructor(
    private readonly registry: Registry,
    private readonly noun: string,
  ) {}

  get size(): number {
    return this.entries.size;
  }

  /** `identity` is a little JSON that tells this thing from others, such as where it starts. */
  add(identity: unknown, spec: Spec, state: State): H {
    const handle = this.registry.newHandle([this.noun, identity]) as H;
    this.put(handle, spec, state);
    return handle;
  }

  put(handle: H, spec: Spec, state: State): void {
    this.writable().set(handle, { handle, spec, state });
  }

  /** Gives an entry a new spec, with some fields changed. */
  amend(handle: H, changes: Partial<Spec>): void {
    const { spec, state } = this.get(handle);
    this.put(handle, { ...spec, ...changes }, state);
  }

  delete(handle: H): void {
    if (this.entries.has(handle)) this.writable().delete(handle);
  }

  has(handle: number): handle is H {
    this.registry.assertAlive();
    return this.entries.has(handle as H);
  }

  find(handle: H): Entry<H, Spec, State> | undefined {
    return this.entries.get(handle);
  }

  /** `path` names the argument in the error for a stale handle. */
  get(handle: H, path = this.noun): Entry<H, Spec, State> {
    const entry = this.entries.get(handle);
    if (entry) return entry;
    this.registry.assertAlive();
    const message = `${path}: this world has no ${this.noun} ${show(handle)}.`;
    throw new WorldforkError("STALE_HANDLE", message, {
      path,
      hint: `It was removed, or made after the snapshot that was restored, or is no ${this.noun} of this world.`,
    });
  }

  values(): IterableIterator<Entry<H, Spec, State>> {
    return this.entries.values();
  }

  handles(): H[] {
    this.registry.assertAlive();
    return [...this.entries.keys()];
  }

  /** What `make` gives for the specs. It is called again only after a change. */
  derive<T>(make: (specs: readonly Spec[]) => T): T {
    let known = derived.get(this.entries);
    if (!known) {
      known = { specs: [], results: new Map() };
      for (const { spec } of this.entries.values()) known.specs.push(spec);
      derived.set(this.entries, known);
    }
    if (!known.results.has(make)) known.results.set(make, make(known.specs as Spec[]));
    return known.results.get(make) as T;
  }

  save(): Entries {
    const saved = isolate(this.entries);
    this.isShared ||= saved === this.entries;
    return saved;
  }

  load(saved: Entries = new Map()): void {
    this.entries = isolate(saved) as typeof this.entries;
    this.isShared = this.entries === saved;
  }

  private writable(): typeof this.entries {
    if (this.isShared) this.entries = new Map(this.entries);
    else derived.delete(this.entries);
    this.isShared = false;
    return this.entries;
  }
}

/** A copy with states of its own. Entries without state need none, which keeps a fork cheap. */
function isolate(entries: Entries): Entries {
  if (entries.values().next().value?.state === undefined) return entries;
  const copy = new Map<Handle, Entry>();
  for (const { handle, spec, state } of entries.values()) {
    copy.set(handle, { handle, spec, state: clone(state) });
  }
  return copy;
}
