import * as z from "zod";
import { MAX_COORDINATE, rangeField } from "../../fields.js";
import { type Vec3, ZERO } from "../../vector.js";
import type { Joint } from "../../world/handles.js";
import { AXES, type JointDescription, jointKinds } from "../../world/joint-schema.js";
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
        const [low, high] = entry.range;
        return {
          target: handle,
          axis: entry.axis ?? free[0],
          channels: [
            { name: entry.axis ? `${entry.joint}.${entry.axis}` : entry.joint, low, high },
          ],
          apply({ joints }, values) {
            if (joints.has(handle)) joints.setMotorTarget(handle, values[0], entry.axis);
          },
        };
      },
    ),
  ],
  measures: [
    measure(
      "joint_coordinate",
      "How far a joint has slid (m) or turned (rad); 0 once it is broken.",
      { joint, axis },
      (entry, names, first) => {
        const handle = names.find("joint", entry.joint, "joint");
        first.joints.coordinate(handle, entry.axis);
        return ({ joints }) => (joints.has(handle) ? joints.coordinate(handle, entry.axis) : 0);
      },
    ),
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
