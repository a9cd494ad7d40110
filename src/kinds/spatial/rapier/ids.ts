import type { Handle } from "../world/handles.js";

export interface Pairs<H extends Handle = Handle> {
  readonly ids: ReadonlyMap<H, number>;
  readonly handles: ReadonlyMap<number, H>;
}

/**
 * Our handles and Rapier's ids, both ways. Given a stale id, Rapier acts on whatever has reused its
 * slot, or panics, so no id leaves this folder. Snapshots share the maps until one changes.
 */
export class Ids<H extends Handle> {
  private ids: Map<H, number>;
  private handles: Map<number, H>;
  private isShared = true;

  constructor(pairs?: Pairs<H>) {
    this.ids = (pairs?.ids ?? new Map()) as Map<H, number>;
    this.handles = (pairs?.handles ?? new Map()) as Map<number, H>;
  }

  has(handle: H): boolean {
    return this.ids.has(handle);
  }

  /** The caller has checked that the handle is alive. */
  idOf(handle: H): number {
    const id = this.ids.get(handle);
    if (id === undefined) throw new Error(`The solver does not know ${handle}.`);
    return id;
  }

  handleOf(id: number): H {
    return this.handles.get(id) as H;
  }

  /** Whether no two handles share an id, and the set has the id of each that is not `gone`. */
  areIn(set: { contains(id: number): boolean }, gone?: ReadonlyMap<H, unknown>): boolean {
    if (this.ids.size !== this.handles.size) return false;
    return [...this.ids].every(([handle, id]) => set.contains(id) || gone?.has(handle));
  }

  add(handle: H, id: number): void {
    this.unshare();
    this.ids.set(handle, id);
    this.handles.set(id, handle);
  }

  delete(handle: H): void {
    this.unshare();
    this.handles.delete(this.idOf(handle));
    this.ids.delete(handle);
  }

  save(): Pairs<H> {
    this.isShared = true;
    return { ids: this.ids, handles: this.handles };
  }

  private unshare(): void {
    if (!this.isShared) return;
    this.ids = new Map(this.ids);
    this.handles = new Map(this.handles);
    this.isShared = false;
  }
}

/** Handle, id, handle, id, … */
export function flattenPairs({ ids }: Pairs): Float64Array {
  return Float64Array.from([...ids].flat());
}

export function readPairs<H extends Handle>(flat: Float64Array): Pairs<H> {
  const pairs = new Ids<H>();
  for (let i = 0; i < flat.length; i += 2) pairs.add(flat[i] as H, flat[i + 1]);
  return pairs.save();
}
