import * as z from "zod";
import { clamp } from "../../../../core/math.js";
import { MAX_COORDINATE, MAX_MAGNITUDE, type Range, rangeField } from "../../fields.js";
import { type Vec3, ZERO } from "../../vector.js";
import type { Joint } from "../../world/handles.js";
import { AXES, type Axis, type JointDescription, jointKinds } from "../../world/joint-schema.js";
import { action, command, component, entryFields, measure, nameField } from "../component.js";

const joint = nameField("Joint");
const axis = z
  .enum(AXES)
  .meta({ title: "Axis", description: "If omitted: the joint's first free one." })
  .optional();

export interface JointInspection {
  readonly intact: boolean;
  /** In the world. */
  readonly anchor: Vec3;
  /** N and N·m. */
  readonly force: number;
  readonly torque: number;
  /** The gap between its anchors, m. */
  readonly error: number;
}

function ofAxis(what: "coordinate" | "velocity", description: string) {
  return measure(`joint_${what}`, description, { joint, axis }, (entry, names, first) => {
    const handle = names.find("joint", entry.joint, "joint");
    // Refuses an axis that is not free.
    first.joints[what](handle, entry.axis);
    return ({ joints }) => (joints.has(handle) ? joints[what](handle, entry.axis) : 0);
  });
}

const channelOf = (entry: { joint: string; axis?: Axis; range: Range }) => ({
  name: entry.axis ? `${entry.joint}.${entry.axis}` : entry.joint,
  low: entry.range[0],
  high: entry.range[1],
});

const torque = action(
  "joint_torque",
  "One channel: a torque between a joint's two bodies, or a force if the axis slides. It needs no motor.",
  {
    joint,
    axis,
    range: rangeField(MAX_MAGNITUDE, {
      title: "Range",
      description: "Of the channel, in N·m or N.",
    }),
  },
  (entry, names, first) => {
    const handle = names.find("joint", entry.joint, "joint");
    // Refuses an axis that is not free.
    first.joints.coordinate(handle, entry.axis);
    const { body1, body2 } = first.joints.describe(handle);
    return {
      target: body2,
      channels: [channelOf(entry)],
      apply({ joints }, values, thrust) {
        const load = clamp(thrust * values[0], -MAX_MAGNITUDE, MAX_MAGNITUDE);
        if (joints.has(handle)) joints.addTorque(handle, load, entry.axis);
      },
      release({ bodies }) {
        for (const body of [body1, body2])
          if (body !== null && bodies.has(body)) bodies.resetForces(body);
      },
    };
  },
);

export const joints = component({
  noun: "joint",
  about: { title: "Joints", description: "Between bodies, or between a body and the world." },
  limit: 16_384,
  schema: jointKinds({
    ...entryFields,
    body1: nameField("First body", "If omitted: the world.").optional(),
    body2: nameField("Second body"),
  }),
  build: (world, { body1, body2, ...description }, names): Joint =>
    world.joints.create(
      body1 === undefined ? null : names.find("body", body1, "body1"),
      names.find("body", body2, "body2"),
      description as JointDescription,
    ),
  inspect({ joints }, handle): JointInspection {
    if (!joints.has(handle)) return { intact: false, anchor: ZERO, force: 0, torque: 0, error: 0 };
    const anchor = joints.anchors(handle)[1];
    return { intact: true, anchor, ...joints.load(handle), error: joints.anchorError(handle) };
  },
  counters: { brokenJoints: { event: "jointBroken", marker: "Joint broke" } },
  actions: [
    action(
      "motor",
      "One channel: the target of a joint's motor.",
      {
        joint,
        axis,
        range: rangeField(MAX_COORDINATE, { title: "Range", description: "Of the channel." }),
      },
      (entry, names, first) => {
        const handle = names.find("joint", entry.joint, "joint");
        const { free, motors } = first.joints.describe(handle);
        // Sets nothing new, but refuses an axis that has no motor.
        first.joints.setMotorTarget(handle, motors[entry.axis ?? free[0]]?.target ?? 0, entry.axis);
        return {
          target: handle,
          axis: entry.axis ?? free[0],
          channels: [channelOf(entry)],
          apply({ joints }, values) {
            if (joints.has(handle)) joints.setMotorTarget(handle, values[0], entry.axis);
          },
        };
      },
    ),
    torque,
  ],
  measures: [
    ofAxis("coordinate", "How far a joint has slid (m) or turned (rad); 0 once it is broken."),
    ofAxis("velocity", "How fast a joint slides (m/s) or turns (rad/s); 0 once it is broken."),
    measure(
      "joint_force",
      "What a joint carries, in newtons; 0 once it is broken.",
      { joint },
      (entry, names) => {
        const handle = names.find("joint", entry.joint, "joint");
        return ({ joints }) => (joints.has(handle) ? joints.load(handle).force : 0);
      },
    ),
  ],
  commands: [
    command("joint.remove", "Takes a joint away.", { joint }, (entry, names, world) =>
      world.joints.remove(names.find("joint", entry.joint, "joint")),
    ),
  ],
});
