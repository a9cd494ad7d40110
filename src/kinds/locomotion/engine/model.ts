/** All that the packed batch needs to know of a locomotion scene. */

import type { Velocity } from "../../../batch/backend.js";
import type { Image } from "../../../batch/rows/image.js";
import type { Adoption, PackedModel } from "../../../batch/rows/model.js";
import type { PluginBindings } from "../../../batch/rows/plugin-host.js";
import { RowFormat, type Words } from "../../../batch/rows/row-format.js";
import { clamp } from "../../../core/math.js";
import type { Scene } from "../../../core/scene.js";
import { FIRST_ORDER } from "../orders.js";
import { groundedBits, placeBody, startOffset } from "../pose.js";
import { toQ16 } from "../q16.js";
import { GAITS, type LocomotionSpec, MAX_SPEED, OUTCOMES } from "../spec.js";
import { locomotionAdoption } from "./adoption.js";
import { inspectWorld, type LocomotionInspection } from "./inspection.js";
import { wasm } from "./kernel.generated.js";
import { withNoise } from "./motion.js";
import { sensorNames, stateNames } from "./observations.js";
import { rowBlocks } from "./rows.js";
import { buildWorkspace } from "./workspace.js";

export class LocomotionModel implements PackedModel<LocomotionInspection> {
  readonly wasm = wasm;
  readonly format: RowFormat;
  readonly image: Image;
  readonly plugins?: PluginBindings;
  readonly adoption: Adoption;

  constructor(
    readonly scene: Scene,
    private readonly spec: LocomotionSpec,
  ) {
    this.format = new RowFormat(rowBlocks(spec));
    const { image, plugins } = buildWorkspace(spec, scene.channels, this.format);
    this.image = image;
    this.plugins = plugins;
    this.adoption = locomotionAdoption(spec, this.format);
  }

  observationNames(set: "state" | "sensors"): string[] {
    return set === "state" ? stateNames(this.spec) : sensorNames(this.spec);
  }

  /** Every stage's body is placed now, so a world needs no seed later. */
  start(words: Words, row: number, seed: number, jitter = true): void {
    const { format, spec } = this;
    const offset = jitter ? spec.startOffset : 0;
    words.i32.fill(0, row, row + format.rowBytes / 4);
    spec.stages.forEach((body, stage) => {
      const order = { ...FIRST_ORDER, gait: GAITS.indexOf(FIRST_ORDER.gait) };
      format.write(words, row, `stage${stage}`, 0, order);
      placeBody(body, (joint) => startOffset(seed, stage, joint, offset)).forEach((place, link) => {
        const grounded = groundedBits(body.links[link], place);
        format.write(words, row, `links${stage}`, link, { ...place, grounded });
      });
    });
    for (const [index, { state }] of spec.extensions.entries()) {
      format.write(words, row, `extension${index}`, 0, state);
    }
  }

  fault(words: Words, row: number): string | undefined {
    const overdue = this.spec.stages.findIndex((_, index) => {
      const [{ outcome, tick }] = this.format.read(words, row, `stage${index}`);
      return OUTCOMES[outcome] === "open" && tick === this.spec.stageTicks;
    });
    return overdue < 0 ? undefined : `stage${overdue} has used all its ticks but has no outcome`;
  }

  inspect(words: Words, row: number): LocomotionInspection {
    return inspectWorld(this.spec, (block) => this.format.read(words, row, block));
  }

  /** The links are joined, so all of them are pushed, whichever is named. */
  push(words: Words, row: number, _body: number, [x, y]: Velocity): void {
    const { stage, bodies } = this.inspect(words, row);
    const limit = (speed: number): number => toQ16(clamp(speed, -MAX_SPEED, MAX_SPEED));
    for (const [link, { vx, vy }] of bodies.entries()) {
      const pushed = { vx: limit(vx + x), vy: limit(vy + y) };
      this.format.write(words, row, `links${stage}`, link, pushed);
    }
  }

  /** Of the present stage's body. */
  addNoise(words: Words, row: number, draw: () => number): void {
    const { format, spec } = this;
    const [{ stage }] = format.read(words, row, "world");
    const links = withNoise(spec.stages[stage], format.read(words, row, `links${stage}`), draw);
    for (const [index, link] of links.entries())
      format.write(words, row, `links${stage}`, index, link);
  }
}
