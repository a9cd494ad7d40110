/** Supplies a task's inputs from MuJoCo. */
import { type Derived, type GeomQuery, MAX_CLEARANCE } from "../task/graph.js";
import type { EngineInput, InputReader } from "../task/program.js";
import { readTouches, type Touch } from "./contacts.js";
import { type Engine, Stage } from "./engine.js";

const STAGES: Record<Derived | GeomQuery["from"], number> = {
  xpos: Stage.poses,
  xquat: Stage.poses,
  site_xpos: Stage.poses,
  site_xquat: Stage.poses,
  geom_xpos: Stage.poses,
  geom_xquat: Stage.poses,
  clearance: Stage.poses,
  subtree_com: Stage.centres,
  cvel: Stage.velocities,
  subtree_linvel: Stage.velocities,
  energy: Stage.contacts,
  sensordata: Stage.contacts,
  touching: Stage.contacts,
  actuator_force: Stage.actuators,
  contact_force: Stage.forces,
};

const nameOf = (input: EngineInput) => (input.from === "engine" ? input.array : input.from);

const stageOf = (input: EngineInput): number =>
  input.from === "engine" && input.needsForces ? Stage.forces : STAGES[nameOf(input)];

function answerTo(
  engine: Engine,
  { from, geoms, others }: GeomQuery,
): (touches: Touch[]) => number {
  const { mujoco, model, data } = engine;
  if (from === "clearance") {
    const pairs = geoms.flatMap((a) => (others ?? []).flatMap((b) => (a === b ? [] : [[a, b]])));
    const isField = (geom: number) => model.geom_type[geom] === mujoco.mjtGeom.mjGEOM_HFIELD.value;
    const withFields = pairs.filter((pair) => pair.some(isField));
    // Each answer bounds the next search.
    const nearer = (least: number, [a, b]: number[]): number =>
      Math.min(least, mujoco.mj_geomDistance(model, data, a, b, Math.max(least, 0), null));
    // A wide search of a height field can miss an overlap, and report a far cell.
    return () => pairs.reduce(nearer, withFields.reduce(nearer, 0) || MAX_CLEARANCE);
  }
  const [own, other] = [new Set(geoms), others && new Set(others)];
  const joins = (a: number, b: number): boolean => own.has(a) && (other?.has(b) ?? true);
  const matches = ({ geoms: [a, b] }: Touch): boolean => joins(a, b) || joins(b, a);
  if (from === "touching") return (touches) => Number(touches.some(matches));
  return (touches) =>
    touches.reduce((sum, each) => (matches(each) ? sum + each.normalForce : sum), 0);
}

export function inputReader(engine: Engine, inputs: readonly EngineInput[]): InputReader {
  const { mujoco, model, data } = engine;
  const stage = inputs.reduce((most, input) => Math.max(most, stageOf(input)), Stage.state);
  const names = new Set(inputs.map(nameOf));
  /** Pairs of an input's index and its address in the heap, where it stays. */
  const copies = Int32Array.from(
    inputs.flatMap((input, index) =>
      input.from === "engine" ? [index, data[input.array].byteOffset / 8 + input.index] : [],
    ),
  );
  const queries = inputs.flatMap((input, index) =>
    input.from === "engine" ? [] : [{ index, answer: answerTo(engine, input) }],
  );
  const needsTouches = names.has("touching") || names.has("contact_force");
  const needsMore = queries.length > 0 || names.has("subtree_linvel") || names.has("energy");

  return (values) => {
    let fault = engine.update(stage);
    if (needsMore) {
      fault ??= engine.attempt(() => {
        if (names.has("subtree_linvel")) mujoco.mj_subtreeVel(model, data);
        if (names.has("energy")) {
          mujoco.mj_energyPos(model, data);
          mujoco.mj_energyVel(model, data);
        }
        const touches = needsTouches ? readTouches(engine, names.has("contact_force")) : [];
        for (const { index, answer } of queries) values[index] = answer(touches);
      });
    }
    if (fault) return fault;
    const { heap } = engine;
    for (let i = 0; i < copies.length; i += 2) values[copies[i]] = heap[copies[i + 1]];
    return undefined;
  };
}
