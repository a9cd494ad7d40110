/**
 * A rollout in shared memory, one world per chunk: a header, an entry per world, the rollout's
 * arrays, and then the states that go in and the room for those that come out.
 */
import type { Scene } from "../../core/scene.js";
import { Rollout, type RolloutShape, rolloutBytes } from "./rollout.js";

/** What a worker needs to compile the scene for itself. */
export interface SceneSpec {
  readonly kind: string;
  readonly source: unknown;
  readonly plugins: readonly string[];
}

const HEADER_WORDS = 6;
const OBSERVED = [undefined, "state", "sensors"] as const;
const ENTRY_WORDS = 4;
/** In an entry's length: no state has come back, as the caller ran the world or it outgrew its room. */
const NOTHING = 0;

export function jobBytes(scene: Scene, shape: RolloutShape): number {
  return 4 * (HEADER_WORDS + ENTRY_WORDS * shape.worlds) + rolloutBytes(scene, shape);
}

export class Job {
  /** Tells this job from an earlier one at the same address. */
  private readonly serial: number;
  private readonly header: Int32Array;
  readonly rollout: Rollout;
  /** Per world: the address and length of its source, and of its result. */
  private readonly entries: Int32Array;

  constructor(
    scene: Scene,
    private readonly buffer: ArrayBufferLike,
    address: number,
    fresh?: RolloutShape & { readonly serial: number },
  ) {
    const header = new Int32Array(buffer, address, HEADER_WORDS);
    if (fresh) {
      const { serial, worlds, steps, hasTrace, observe, columns } = fresh;
      header.set([serial, worlds, steps, Number(hasTrace), OBSERVED.indexOf(observe), columns]);
    }
    const [serial, worlds, steps, hasTrace, set, columns] = header;
    const shape = { worlds, steps, hasTrace: hasTrace === 1, observe: OBSERVED[set], columns };
    this.serial = serial;
    this.header = header;
    this.entries = new Int32Array(buffer, address + header.byteLength, ENTRY_WORDS * worlds);
    const arrays = this.entries.byteOffset + this.entries.byteLength;
    this.rollout = new Rollout(scene, shape, buffer, arrays);
  }

  /** Whether the job at this address is still this one. */
  isAt(address: number): boolean {
    return address === this.header.byteOffset && this.header[0] === this.serial;
  }

  assign(world: number, source: Uint8Array, resultAddress: number): void {
    this.entries.set(
      [source.byteOffset, source.length, resultAddress, NOTHING],
      ENTRY_WORDS * world,
    );
  }

  source(world: number): Uint8Array {
    const at = ENTRY_WORDS * world;
    return new Uint8Array(this.buffer, this.entries[at], this.entries[at + 1]);
  }

  putResult(world: number, bytes: Uint8Array): void {
    if (bytes.length > roomFor(this.source(world))) return;
    new Uint8Array(this.buffer, this.entries[ENTRY_WORDS * world + 2]).set(bytes);
    this.entries[ENTRY_WORDS * world + 3] = bytes.length;
  }

  /** A copy. */
  result(world: number): Uint8Array | undefined {
    const address = this.entries[ENTRY_WORDS * world + 2];
    const length = this.entries[ENTRY_WORDS * world + 3];
    return length === NOTHING ? undefined : new Uint8Array(this.buffer, address, length).slice();
  }
}

/** For the state that comes out. It may be larger than its source, for instance by new contacts. */
export function roomFor(source: Uint8Array): number {
  return 2 * source.length + Math.min(16 * source.length, 16_384);
}
