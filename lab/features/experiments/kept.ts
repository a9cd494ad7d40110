import { signal } from "@preact/signals";
import { findKept, keep } from "../../state/storage/kept.js";
import { report } from "../../ui/notices.js";

/** A signal whose value outlives a reload. It is fetched when it is first read. */
export class Kept<Value> {
  /** Whether the value is in this page alone: for a moment, or for good where storage fails. */
  isUnsaved = false;
  /** Set with each value that is made in this page. Whoever shows it may clear it. */
  isNew = false;
  readonly hasFailed = signal(false);
  private readonly current = signal<Value | undefined>(undefined);
  private isFetched = false;

  /** `read` checks what was stored, and throws if it is of no use. `write` makes plain data. */
  constructor(
    private readonly name: string,
    private readonly read: (stored: unknown) => Value | Promise<Value>,
    private readonly write = (value: Value): unknown => value,
  ) {}

  get value(): Value | undefined {
    if (!this.isFetched) void this.fetch();
    return this.current.value;
  }

  async set(value: Value): Promise<void> {
    this.isFetched = this.isUnsaved = this.isNew = true;
    this.current.value = value;
    const isKept = await keep(this.name, this.write(value));
    if (this.current.peek() === value) this.isUnsaved = this.hasFailed.value = !isKept;
  }

  private async fetch(): Promise<void> {
    this.isFetched = true;
    const stored = await findKept(this.name);
    if (stored === undefined) return;
    try {
      const value = await this.read(stored);
      this.current.value ??= value;
    } catch (error) {
      report("Cannot bring back your last experiment", error);
    }
  }
}
