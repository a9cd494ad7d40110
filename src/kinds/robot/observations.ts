import type { Robot } from "./compile.js";
import type { Field, Layout } from "./state.js";
import type { Span } from "./structure.js";
import { namesIn } from "./task/names.js";
import type { Task } from "./task/task.js";

/** The set `state`: `qpos`, `qvel` and `act`, then the targets. Each column has its index in a state. */
export function stateObservation(
  { graph, targets }: Task,
  layout: Layout,
): { name: string; index: number }[] {
  const columns = (field: Field, name: string, { first, count }: Span) =>
    Array.from({ length: count }, (_, i) => ({
      name: count > 1 ? `${name}[${i}]` : name,
      index: layout[field].first + first + i,
    }));
  const ofJoints = (field: "qpos" | "qvel") =>
    graph.structure.joints.flatMap((joint, index) =>
      columns(field, `${graph.jointNames[index] || `joint${index}`}.${field}`, joint[field]),
    );
  return [
    ...ofJoints("qpos"),
    ...ofJoints("qvel"),
    ...columns("act", "act", { first: 0, count: layout.act.count }),
    ...targets.flatMap(({ name }, index) => [
      ...columns("target_pos", `${name}.position`, { first: 3 * index, count: 3 }),
      ...columns("target_quat", `${name}.quaternion`, { first: 4 * index, count: 4 }),
    ]),
  ];
}

/** The sensors of plugins come last in both sets. */
export const observationNames = (
  { task, layout, extensions }: Robot,
  set: "state" | "sensors",
): string[] => [
  ...namesIn(set === "state" ? stateObservation(task, layout) : task.observations),
  ...extensions.flatMap(({ kind, sensors }) => sensors.map((name) => `${kind}.${name}`)),
];
