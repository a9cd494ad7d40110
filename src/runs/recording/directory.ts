import { HEADER_BYTES } from "../../core/container.js";
import { lastAtMost } from "../../core/numbers.js";
import type { ByteSource } from "./bytes.js";
import { KEYFRAME_INTERVAL, LABEL_BYTES, type Label, readLabel, type Tag } from "./format.js";

/** Reads from a browser's files are slow to start, so each one fetches the labels of many chunks. */
const READ_AHEAD = 256 * 1024;

/** Why a recording may lack its end. */
export interface Loss {
  /** `unfinished`: its writer stopped, or has yet to. `damaged`: bytes have changed. */
  type: "unfinished" | "damaged";
  /** How many at the end of the file could not be used. */
  bytes: number;
  message: string;
}

/** Where the chunks of a recording are, found from their labels alone. */
export class Directory {
  loss?: Loss;
  /** Of every chunk, those that this release does not know included. */
  readonly labels: Label[] = [];
  private readonly byTag = new Map<string, Label[]>();
  /** Just past the last chunk that is listed. */
  private end = HEADER_BYTES;

  constructor(private readonly source: ByteSource) {}

  all(tag: Tag): readonly Label[] {
    return this.byTag.get(tag) ?? [];
  }

  /** How many frames or decisions there are. */
  total(tag: "FRAM" | "DECI"): number {
    const last = this.all(tag).at(-1);
    return last ? last.first + last.count : 0;
  }

  /** The last chunk that starts at `index` or before it. */
  find(tag: Tag, index: number): Label | undefined {
    const labels = this.all(tag);
    return labels[lastAtMost(labels, index, ({ first }) => first)];
  }

  /** Lists the chunks written since the last scan, up to the last FRAM or TAIL, which ends a flush. */
  async scan(): Promise<void> {
    const { size } = this.source;
    let flush: Label[] = [];
    let window = { offset: 0, bytes: new Uint8Array(0) as Uint8Array };
    let at = this.end;
    let isDamaged = false;
    while (at + LABEL_BYTES <= size) {
      if (at + LABEL_BYTES > window.offset + window.bytes.length) {
        window = { offset: at, bytes: await this.source.read(at, Math.min(READ_AHEAD, size - at)) };
        if (window.bytes.length < LABEL_BYTES) break;
      }
      const label = readLabel(window.bytes.subarray(at - window.offset), at);
      isDamaged = !label || !this.fits(label);
      if (!label || isDamaged || at + label.size > size) break;
      flush.push(label);
      at += label.size;
      if (label.tag !== "FRAM" && label.tag !== "TAIL") continue;
      for (const whole of flush) this.add(whole);
      flush = [];
    }
    this.loss = this.describeLoss(size - this.end, isDamaged ? at : undefined);
  }

  private fits({ tag, first, count }: Label): boolean {
    if (tag === "TAIL") return first === this.total("FRAM");
    if (tag === "FRAM" && count > KEYFRAME_INTERVAL) return false;
    return tag === "FRAM" || tag === "DECI" ? first === this.total(tag) : true;
  }

  private add(label: Label): void {
    const labels = this.byTag.get(label.tag) ?? [];
    labels.push(label);
    this.byTag.set(label.tag, labels);
    this.labels.push(label);
    this.end = label.offset + label.size;
  }

  private describeLoss(bytes: number, damagedAt?: number): Loss | undefined {
    if (bytes === 0 && this.labels.at(-1)?.tag === "TAIL") return undefined;
    const rest = `whatever came after frame ${this.total("FRAM") - 1} is lost`;
    const unused = bytes > 0 ? ` (${bytes} bytes could not be used)` : "";
    const type = damagedAt === undefined ? "unfinished" : "damaged";
    const state =
      type === "damaged"
        ? `damaged at byte ${damagedAt}`
        : "incomplete, as it was cut short or never closed";
    return { type, bytes, message: `This recording is ${state}: ${rest}${unused}.` };
  }
}
