/** The part of a thread's workspace that the host, the kernel and plugins all know. Offsets are in bytes. */
import { Image } from "../../../batch/rows/image.js";
import type { PluginBindings } from "../../../batch/rows/plugin-host.js";
import type { PluginPart } from "../../../core/plugin.js";
import type { Channel } from "../../../core/scene.js";
import { fieldNamesOf } from "../extensions.js";
import type { RobotBody } from "../inspection.js";
import { stateObservation } from "../observations.js";
import { ENDING, FIELDS, type Field, FRAME, type Layout, type RobotState, TIME } from "../state.js";
import { sliceOf } from "../structure.js";
import type { Task } from "../task/task.js";
import { structs } from "./kernel.generated.js";
import { VECTOR } from "./tracer/assemble.js";

/** All of a scene that its kernel depends on, besides the model. */
export interface Parts {
  readonly task: Task;
  readonly extensions: readonly PluginPart[];
  readonly channels: readonly Channel[];
  readonly layout: Layout;
  readonly first: RobotState;
  readonly substeps: number;
  readonly dt: number;
}

const BODY_FIELDS = "x y z qx qy qz qw vx vy vz wx wy wz".split(" ") as (keyof RobotBody)[];

export type Workspace = ReturnType<typeof layOutWorkspace>;

export function layOutWorkspace({ task, extensions, channels, layout, dt, substeps }: Parts) {
  const { Robot, Cell, Term } = structs;
  const image = new Image();
  const robot = image.add(Robot);
  const cells = (count: number) => image.items(Cell, count).at;
  const own = (name: keyof typeof Robot.fields) => robot + Robot.fields[name].offset;

  const state = [...cells(layout.length)];
  state[FRAME] = own("frame");
  state[ENDING] = own("ending");
  // A row has no time, which follows from the frame. Its cell pads the row to whole vectors.
  const words = state.filter((_, index) => index !== TIME);
  while (words.length % 4 !== 0) words.push(state[TIME]);
  const fields = Object.fromEntries(FIELDS.map((field) => [field, sliceOf(state, layout[field])]));

  const held = image.items(
    structs.Channel,
    channels.map(({ low, high }) => ({ low, high })),
  );
  const action = held.at.map((at) => at + structs.Channel.fields.value.offset);
  const terms = image.items(Term, [
    ...task.rewards.map(({ weight }) => ({ weight })),
    ...extensions.map(() => ({ weight: 1 })),
  ]);
  const sensors = cells(task.observations.length);
  const trace = cells(channels.length > 0 ? 4 : 0);

  const hasExtensions = extensions.length > 0;
  const bodies = hasExtensions
    ? task.graph.structure.bodies.slice(1).map(() => cells(BODY_FIELDS.length))
    : [];
  const metrics = cells(hasExtensions ? task.metrics.length : 0);
  const unclaimed = [...fields.extensions];
  const bindings = extensions.map((part) => ({
    part,
    state: Object.fromEntries(
      fieldNamesOf(part).map((name) => [name, unclaimed.shift() as number]),
    ),
    reward: cells(1)[0],
    sensors: cells(part.sensors.length),
  }));
  const plugins: PluginBindings = {
    ...{ dt, substep: dt / substeps, channels: action, actuators: [], extensions: bindings },
    bodies: bodies.map(([first]) => first),
    bodyFields: Object.fromEntries(BODY_FIELDS.map((name, i) => [name, VECTOR * i])),
    metrics: Object.fromEntries(metrics.map((at, i) => [task.metrics[i].name, at])),
    hasFloatMetrics: true,
  };

  const columns = (all: readonly number[]) =>
    image.refs([...all, ...bindings.flatMap(({ sensors }) => sensors)]);
  image.set(Robot, robot, {
    ...{ words: image.refs(words), channels: held.list, terms: terms.list, hasExtensions },
    stateColumns: columns(stateObservation(task, layout).map(({ index }) => state[index])),
    sensorColumns: columns(sensors),
    traceColumns: image.refs(trace),
  });
  return {
    ...{ image, plugins: hasExtensions ? plugins : undefined, action, sensors, bodies, metrics },
    ...{ live: own("live"), clock: own("clock"), contacts: own("contacts"), failed: own("failed") },
    fields: fields as Record<Field, number[]>,
    trace: trace.slice(0, 3),
    amounts: terms.at.map((at) => at + Term.fields.amount.offset),
    weights: terms.at.map((at) => at + Term.fields.weight.offset),
    pluginRewards: bindings.map(({ reward }) => reward),
  };
}
