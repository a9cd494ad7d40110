/** All that the packed batch needs to know of an arena scene. */

import type { Velocity } from "../../../batch/backend.js";
import type { Image } from "../../../batch/rows/image.js";
import type { Adoption, PackedModel } from "../../../batch/rows/model.js";
import type { PluginBindings } from "../../../batch/rows/plugin-host.js";
import { type BoundedBlock, RowFormat, Words } from "../../../batch/rows/row-format.js";
import { clamp } from "../../../core/math.js";
import type { Scene } from "../../../core/scene.js";
import { type ArenaSpec, MAX_SPEED } from "../spec.js";
import type { Walls } from "../walls.js";
import { arenaAdoption } from "./adoption.js";
import { type ArenaInspection, inspectArena } from "./inspection.js";
import { Jitter } from "./jitter.js";
import { wasm } from "./kernel.generated.js";
import { addNoise } from "./noise.js";
import { sensorNames, stateNames } from "./observations.js";
import { pluginBindings } from "./plugin-bindings.js";
import { pluginBlocks, STATUS } from "./rows.js";
import { buildWorkspace } from "./workspace.js";

export const PHYSICS_VERSION = 1;

export class ArenaModel implements PackedModel<ArenaInspection> {
  readonly wasm = wasm;
  readonly format: RowFormat;
  readonly image: Image;
  readonly plugins?: PluginBindings;
  readonly adoption: Adoption;
  /** The row of a world at its start, but for the seed. */
  private readonly first: Words;
  private readonly seedWord: number;
  /** Each body's x; its y comes next. */
  private readonly positionWords: number[];
  private jitter?: Jitter;

  constructor(
    readonly scene: Scene,
    private readonly spec: ArenaSpec,
    private readonly walls: Walls,
    blocks: readonly BoundedBlock[],
  ) {
    const workspace = buildWorkspace(spec, walls, blocks);
    const format = new RowFormat(blocks);
    this.format = format;
    this.image = workspace.image;
    this.plugins = pluginBindings(spec, workspace);
    this.adoption = arenaAdoption(spec, walls, format);
    this.seedWord = format.wordOf("world", 0, "randomLow");
    this.positionWords = spec.bodies.map((_, index) => format.wordOf("bodies", index, "x"));

    this.first = new Words(new Uint8Array(format.rowBytes));
    const blockStarts = {
      bodies: spec.bodies.map(({ start }) => start),
      tethers: spec.tethers.map(({ b, restLength }) => ({ target: b, restLength })),
      pickups: spec.pickups.map(({ position: [x, y] }) => ({ x, y })),
      ...Object.fromEntries(pluginBlocks(spec).map(({ name, part }) => [name, [part.state]])),
    };
    for (const [block, records] of Object.entries(blockStarts)) {
      for (const [i, record] of records.entries()) format.write(this.first, 0, block, i, record);
    }
  }

  observationNames(set: "state" | "sensors"): string[] {
    return set === "state" ? stateNames(this.spec) : sensorNames(this.spec);
  }

  start(words: Words, row: number, seed: number, jitter = this.spec.jitter.enabled): void {
    words.i32.set(this.first.i32, row);
    // SplitMix64 mixes its state on the way out, so neighbouring seeds give unrelated draws.
    words.i32[row + this.seedWord] = seed;
    if (!jitter) return;
    this.jitter ??= new Jitter(this.spec, this.walls);
    for (const [body, pose] of this.jitter.poses(seed))
      this.format.write(words, row, "bodies", body, pose);
  }

  fault({ f32 }: Words, row: number): string | undefined {
    const lost = this.positionWords.findIndex(
      (word) => !this.walls.contains([f32[row + word], f32[row + word + 1]]),
    );
    return lost < 0 ? undefined : `bodies[${lost}] is not in free space`;
  }

  inspect(words: Words, row: number): ArenaInspection {
    const world = inspectArena(this.spec, (block) => this.format.read(words, row, block));
    Object.assign(world.metrics, this.scene.derivedMetrics?.(world));
    return world;
  }

  push(words: Words, row: number, body: number, [x, y]: Velocity): void {
    const { vx, vy, status } = this.format.read(words, row, "bodies")[body];
    if (status === STATUS.gone) return;
    const limit = (speed: number): number => clamp(speed, -MAX_SPEED, MAX_SPEED);
    this.format.write(words, row, "bodies", body, { vx: limit(vx + x), vy: limit(vy + y) });
  }

  addNoise(words: Words, row: number, draw: () => number): void {
    const bodies = this.format.read(words, row, "bodies");
    for (const [index, body] of addNoise(this.spec, this.walls, bodies, draw).entries()) {
      this.format.write(words, row, "bodies", index, body);
    }
  }
}
