import type { Handle } from "./handles.js";
import type { Table } from "./table.js";

/** All of a world's things of one sort, such as `world.bodies` or `world.ropes`. */
export abstract class Collection<H extends Handle> {
  /** @internal */
  protected abstract readonly table: Pick<Table<H, unknown>, "has" | "handles">;

  /** False once it has been removed or, if it is a joint, has broken. */
  has(handle: H): boolean {
    return this.table.has(handle);
  }

  /** Oldest first. */
  all(): H[] {
    return this.table.handles();
  }
}
