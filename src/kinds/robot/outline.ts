/** What a robot's snapshot tells of its scene, so that another scene can adopt its world. */
import * as z from "zod";
import { outlineSchema } from "../../batch/rows/outline.js";
import { hashJson } from "../../core/hash.js";
import type { PluginPart } from "../../core/plugin.js";
import { fieldNamesOf } from "./extensions.js";
import type { Input, NodeId } from "./task/graph.js";
import { namesIn } from "./task/names.js";
import type { Task } from "./task/task.js";

const names = z.array(z.string());

export const robotOutlineSchema = z.object({
  parts: outlineSchema.shape.parts,
  /** s. */
  dt: z.number().positive(),
  /** What the task keeps in a state, in order. */
  targets: names,
  parameters: names,
  memory: names,
});

export type RobotOutline = z.output<typeof robotOutlineSchema>;

/** A hash of what each `held` or `total` is of, whatever else the task declares and in which order. */
function memoryNames({ graph, targets, parameters }: Task): string[] {
  const nameOf = (input: Input): unknown => {
    if (input.from !== "state") return input;
    const { field, index } = input;
    // A node reads no memory but its own last value.
    if (field === "memory") return field;
    if (field === "parameters") return [field, parameters[index].name];
    const width = field === "target_pos" ? 3 : field === "target_quat" ? 4 : 0;
    return width ? [field, targets[Math.floor(index / width)].name, index % width] : input;
  };
  const hashes = new Map<NodeId, string>();
  for (const id of graph.needed(graph.memory)) {
    const node = graph.nodes[id];
    if ("input" in node) hashes.set(id, hashJson(nameOf(node.input)));
    else if ("constant" in node) hashes.set(id, String(node.constant));
    else hashes.set(id, hashJson([node.operation, node.operands.map((each) => hashes.get(each))]));
  }
  return graph.memory.map((id) => hashes.get(id) as string);
}

export function outlineOf(task: Task, extensions: readonly PluginPart[], dt: number): RobotOutline {
  const { bodies, joints, actuators } = task.graph.structure;
  return {
    parts: {
      // Counted as in `inspect().bodies`, without the world.
      body: bodies.slice(1).map(({ parent }) => (parent ? `on body ${parent - 1}` : "a root")),
      // Two arms may well have one tree. Their joints' names tell them apart.
      joint: joints.map(
        ({ type, name, body }) => `${type}${name && ` ${name}`} of body ${body - 1}`,
      ),
      actuator: actuators.map(({ joint }) =>
        joint === undefined ? "on no joint" : `on joint ${joint}`,
      ),
      "plugin field": extensions.flatMap(fieldNamesOf),
    },
    dt,
    targets: namesIn(task.targets),
    parameters: namesIn(task.parameters),
    memory: memoryNames(task),
  };
}
