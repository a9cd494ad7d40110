/**
 * A whole kind of scene: a bead on a wire, to be brought to a target. kinds.test.js copies this
 * folder to src/kinds/toy, which is where its imports count from.
 */

import * as z from "zod";
import { createStoredBatch } from "../../batch/stored/batch.js";
import type { Simulator, StoredModel } from "../../batch/stored/model.js";
import { storedProgram } from "../../batch/stored/program.js";
import { Canvas, COLOURS } from "../../core/canvas.js";
import { jsonChunk, writeContainer } from "../../core/container.js";
import { WorldforkError } from "../../core/errors.js";
import { hashJson } from "../../core/hash.js";
import type { KindDefinition, KindScene } from "../../core/kind.js";
import type { LoadedPlugin } from "../../core/plugin.js";
import { Random } from "../../core/random.js";
import { compileAdvice, sceneFields, throwIfFaulty } from "../../core/scene-fields.js";
import { openSnapshot, SNAPSHOT } from "../../core/snapshot-file.js";
import { Findings, validate } from "../../core/validate.js";

const schema = z.object({ ...sceneFields("toy"), target: z.number(), mass: z.number().positive() });
const beadSchema = z.object({ frame: z.int(), x: z.number(), vx: z.number() });
const headSchema = z.object({ kind: z.string(), fingerprint: z.string(), bead: beadSchema });
type Bead = z.output<typeof beadSchema>;
type ToyScene = KindScene & { readonly kind: "toy" };

function simulator(scene: ToyScene, { target, mass }: z.output<typeof schema>): Simulator<Bead> {
  const { kind, fingerprint, dt } = scene;
  const trace = ({ x }: Bead) => [x, 0, 0, 0];
  const isTerminal = ({ x }: Bead) => Math.abs(x) > 10;
  return {
    start: (seed) => ({ frame: 0, x: new Random(seed).uniform(), vx: 0 }),
    isTerminal,
    resume(from) {
      const bead = { ...from };
      const step = ([force]: readonly number[]) => {
        if (Math.abs(bead.vx) > 100) throw new WorldforkError("LIMIT_EXCEEDED", "Too fast.");
        bead.frame++;
        bead.vx += (force / mass) * dt;
        bead.x += bead.vx * dt;
        return {
          terms: [(20 - Math.abs(bead.x - target)) * dt],
          contacts: 0,
          terminal: isTerminal(bead),
        };
      };
      return { step, trace: () => trace(bead), observe: () => [bead.x, bead.vx], save: () => bead };
    },
    observe: ({ x, vx }) => [x, vx],
    trace,
    hash: hashJson,
    inspect: ({ frame, x, vx }) => ({
      frame,
      terminal: isTerminal({ frame, x, vx }),
      bodies: [{ x, vx }],
      metrics: { nearness: 1 - Math.abs(x - target) },
    }),
    push: (bead, _body, [vx]) => ({ ...bead, vx: bead.vx + vx }),
    snapshot: (bead) => writeContainer(SNAPSHOT, [jsonChunk("HEAD", { kind, fingerprint, bead })]),
    restore: (bytes) => openSnapshot(bytes, scene, headSchema).head.bead,
  };
}

function compile(source: unknown, plugins: readonly LoadedPlugin[]) {
  const findings = new Findings();
  const written = validate(schema, source, findings).value;
  throwIfFaulty(findings);
  const scene: ToyScene = {
    ...{ kind: "toy", name: written.name, description: written.description, plugins },
    ...{ dt: 0.05, actionFrames: 4, goal: written.evaluation, warnings: findings.warnings },
    channels: [{ name: "force", low: -4, high: 4 }],
    agents: [{ firstChannel: 0, channelCount: 1 }],
    rewardTerms: ["nearness"],
    planner: compileAdvice(written.controller_defaults),
    fingerprint: hashJson(written.mass),
    source: JSON.parse(JSON.stringify(source)),
    createBatch: (options) => createStoredBatch(model, options),
    results: ({ metrics }) => ({ gap: 1 - metrics.nearness }),
  };
  const model: StoredModel<Bead> = {
    scene,
    stateBytes: 24,
    observationNames: () => ["x", "vx"],
    createSimulator: () => simulator(scene, written),
  };
  return { scene, model };
}

export const kind: KindDefinition<ToyScene> = {
  schema,
  embedFiles: undefined,
  createScene: (source, plugins) => compile(source, plugins).scene,
  createProgram: async (memory, source, plugins) =>
    storedProgram(memory, compile(source, plugins).model),
  draw(_scene, { bodies }, width, height) {
    const canvas = new Canvas(width, height, { centre: [0, 0], size: [20, 2] }, COLOURS.floor);
    canvas.disc([(bodies[0] as Bead).x, 0], 0.5, COLOURS.agent);
    return canvas.pixels();
  },
  describeResults: ({ gap }) => [["Gap", `${Number(gap).toFixed(1)} m`]],
  streamEvents: undefined,
};
