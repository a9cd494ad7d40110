/**
 * A frame, with the task in it: the functions that kernels/robot/index.ts calls. They pay and end worlds
 * as `RobotSimulator` does.
 */
import { MAX_FLOAT32 } from "../../../../core/numbers.js";
import { codeOf } from "../../endings.js";
import type { Ending } from "../../inspection.js";
import { FIELDS, MAX_MAGNITUDE, TIME } from "../../state.js";
import { type NodeId, nodesOf } from "../../task/graph.js";
import type { Mechanism } from "../model/mechanism.js";
import { stepOf } from "../physics/integrators.js";
import { worldPosition } from "../physics/kinematics.js";
import { MOTION } from "../physics/state.js";
import {
  abs,
  add,
  and,
  atMost,
  equal,
  less,
  type Mask,
  mul,
  not,
  or,
  select,
  sub,
  sum,
  type Value,
} from "../tracer/arithmetic.js";
import { cellAt, maskAt, repeat, valuesOf, variable, when, write } from "../tracer/control.js";
import type { Parts, Workspace } from "../workspace.js";
import { Evaluator, type Fields } from "./evaluator.js";

/** Smaller numbers in a state become 0. Their products would be subnormal, and a hundred times slower. */
const NEGLIGIBLE = 1e-12;

const isFiniteFloat = (value: Value): Mask => atMost(abs(value), MAX_FLOAT32);

/** The nodes of a task that its kernel works out. */
export function outputsOf({ task, extensions }: Parts) {
  const zero = task.graph.constant(0);
  return {
    frame: [...nodesOf(task.rewards), task.atGoal, task.terminal, ...task.graph.memory],
    before: [...task.rewards.map(({ per, node }) => (per === "change" ? node : zero)), task.atGoal],
    sensors: nodesOf(task.observations),
    trace: task.trace,
    // Only plugins need them in the kernel.
    metrics: extensions.length > 0 ? nodesOf(task.metrics) : [],
  } satisfies Record<string, readonly NodeId[]>;
}

export function traceKernel(mechanism: Mechanism, parts: Parts, at: Workspace) {
  const { task, dt, substeps, first } = parts;
  const cellsAt = (offsets: readonly number[]) => offsets.map(cellAt);
  const state = (field: keyof Fields) => cellsAt(at.fields[field]);
  const fields = (): Fields => ({
    ...(Object.fromEntries(
      FIELDS.map((each) => [each, valuesOf(state(each))]),
    ) as unknown as Fields),
    time: [add(first[TIME], mul(cellAt(at.clock).get(), dt))],
  });
  const outputs = outputsOf(parts);
  const evaluator = new Evaluator(mechanism, task.graph, fields, Object.values(outputs).flat());
  const { length } = task.rewards;
  /** Each reward's value, then whether the goal is met: now, and after the last frame. */
  const [values, lastValues] = [0, 1].map(() => outputs.before.map(() => variable()));
  const [ending] = state("ending");
  const failed = cellAt(at.failed);

  const fail = (how: Ending, term: Value = 0): void => {
    write([ending, ...state("faulty_term"), failed], [codeOf(how), term, 1]);
  };

  /** Commits the state only where it is sound, which it returns. */
  function runSubsteps(): Mask {
    const start = { ...fields(), ctrl: valuesOf(cellsAt(at.action)) };
    const cells = MOTION.flatMap((field) => start[field].map((value) => variable(value)));
    const contacts = variable(0);
    repeat(substeps, () => {
      const now = valuesOf(cells);
      const [qpos, qvel, act, qacc_warmstart] = MOTION.map((field) =>
        now.splice(0, start[field].length),
      );
      const step = stepOf(mechanism, { ...start, qpos, qvel, act, qacc_warmstart });
      const next = MOTION.flatMap((field) => step[field]);
      write(
        cells,
        next.map((value) => select(less(abs(value), NEGLIGIBLE), 0, value)),
        "reset",
      );
      contacts.add(step.contactCount);
      return true;
    });
    const end = valuesOf(cells);
    const isSound = atMost(sum(end.map(abs)), MAX_MAGNITUDE);
    when(isSound, () => {
      write([...MOTION.flatMap(state), ...state("ctrl")], [...end, ...start.ctrl]);
      cellAt(at.contacts).set(contacts.get());
    });
    return isSound;
  }

  function advance(): void {
    const isSound = runSubsteps();
    when(not(isSound), () => fail("unstable"));
    when(isSound, () => {
      const results = evaluator.evaluate(outputs.frame, dt);
      const [terminal, ...memory] = results.slice(length + 1);
      write(values, results, "reset");
      const isNumber = memory.map(isFiniteFloat).reduce(and, equal(terminal, terminal));
      when(not(isNumber), () => fail("reward", length));
      when(isNumber, () => write(state("memory"), memory));
      when(and(isNumber, not(equal(terminal, 0))), () => ending.set(codeOf("terminal")));
    });
  }

  function settle(): void {
    const [now, last] = [values, lastValues].map(valuesOf);
    const hasEnded = less(0, ending.get());
    const amounts = task.rewards.map(({ per }, i) => {
      if (per === "second") return mul(now[i], dt);
      return per === "change" ? sub(now[i], last[i]) : select(hasEnded, now[i], 0);
    });
    const earned = amounts.map((amount, i) => mul(amount, cellAt(at.weights[i]).get()));
    const faulty = earned.reduceRight(
      (later, each, i) => select(isFiniteFloat(each), later, i),
      -1,
    );
    when(atMost(0, faulty), () => fail("reward", faulty));
    when(less(faulty, 0), () => {
      const all = [...amounts, ...valuesOf(cellsAt(at.pluginRewards))];
      for (const [i, cell] of cellsAt(at.amounts).entries()) cell.add(all[i]);
      const prize = sum(earned.filter((_, i) => task.rewards[i].per === "end"));
      const hasWon = or(less(0, prize), less(last[length], now[length]));
      failed.set(select(and(hasEnded, not(hasWon)), 1, 0));
      write(lastValues, now);
    });
  }

  /** What plugins see. */
  function show(): void {
    const world = evaluator.worldOf(fields());
    for (const [index, offsets] of at.bodies.entries()) {
      const frame = world.frameOf({ sort: "xbody", index: index + 1 });
      const { linear, angular } = world.velocityAt(frame.body, frame.position);
      const [w, ...axis] = frame.quaternion;
      write(cellsAt(offsets), [...worldPosition(frame), ...axis, w, ...linear, ...angular]);
    }
    write(cellsAt(at.metrics), evaluator.evaluate(outputs.metrics));
    for (const cell of cellsAt(at.pluginRewards)) cell.set(0);
  }

  return {
    resume: () => write(lastValues, evaluator.evaluate(outputs.before), "reset"),
    advance: () => when(maskAt(at.live), advance),
    show,
    settle: () => when(maskAt(at.live), settle),
    sense: () => write(cellsAt(at.sensors), evaluator.evaluate(outputs.sensors)),
    locate: () => write(cellsAt(at.trace), evaluator.evaluate(outputs.trace)),
  };
}
