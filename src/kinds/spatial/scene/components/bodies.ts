import * as z from "zod";
import { flagField } from "../../../../core/fields.js";
import { clamp } from "../../../../core/math.js";
import { weldNow } from "../../decomposition/weld.js";
import { loadManifold } from "../../destruction/solid.js";
import {
  directionField,
  MAX_MAGNITUDE,
  optionalPose,
  rangeField,
  vectorField,
} from "../../fields.js";
import {
  add,
  dot,
  length,
  normalize,
  rotate,
  scale,
  subtract,
  toWorld,
  UNTURNED,
  type Vec3,
  Y,
  ZERO,
} from "../../vector.js";
import type { Bodies } from "../../world/bodies.js";
import { bodySchema } from "../../world/body-schema.js";
import type { Body } from "../../world/handles.js";
import {
  action,
  command,
  component,
  entryFields,
  type Gauge,
  lookField,
  measure,
  nameField,
} from "../component.js";
import type { Names } from "../names.js";

const body = nameField("Body", "A body's name, or a part's, such as `dummy.head`.");
const direction = directionField({
  title: "Direction",
  description: "Its length does not matter.",
});
const range = rangeField(MAX_MAGNITUDE, {
  title: "Range",
  description: "Of the channel, in N or N·m.",
});
const local = flagField({
  title: "Local",
  description: "Whether the direction turns with the body.",
}).default(false);

/** An action that pushes a body while a step runs. */
function push(kind: "force" | "torque", description: string) {
  const at = vectorField({
    title: "Point",
    description: "Within the body. If omitted: its centre of mass.",
    unit: "m",
  }).optional();
  const fields = { body, direction, range, local, ...(kind === "force" && { at }) };
  return action(kind, description, fields, (entry, names) => {
    const handle = names.find("body", entry.body, "body");
    const [low, high] = entry.range;
    return {
      target: handle,
      channels: [{ name: `${entry.body}.${kind}`, low, high }],
      apply({ bodies }, values, thrust) {
        if (!bodies.has(handle)) return;
        const pose = bodies.pose(handle);
        const unit = rotate(entry.local ? pose.rotation : UNTURNED, normalize(entry.direction));
        const point = entry.at ? toWorld(pose, entry.at as Vec3) : undefined;
        const load = scale(unit, clamp(thrust * values[0], -MAX_MAGNITUDE, MAX_MAGNITUDE));
        if (kind === "force") bodies.addForce(handle, load, point);
        else bodies.addTorque(handle, load);
      },
      release({ bodies }) {
        if (bodies.has(handle)) bodies.resetForces(handle);
      },
    };
  });
}

/** Reads 0 once the body is gone. */
function gauge(name: string, names: Names, read: (bodies: Bodies, body: Body) => number): Gauge {
  const handle = names.find("body", name, "body");
  return ({ bodies }) => (bodies.has(handle) ? read(bodies, handle) : 0);
}

/** A measure that takes a body and nothing else. */
function ofBody(kind: string, description: string, read: (bodies: Bodies, body: Body) => number) {
  return measure(kind, description, { body }, (entry, names) => gauge(entry.body, names, read));
}

/** How much of a body's position or velocity lies along a direction. */
function along(kind: "position" | "velocity", description: string, axis: z.ZodType<Vec3>) {
  return measure(kind, description, { body, direction: axis }, (entry, names) => {
    const unit = normalize(entry.direction);
    return gauge(entry.body, names, (bodies, handle) => dot(bodies[kind](handle), unit));
  });
}

const distance = measure(
  "distance",
  "From a body to a point or to another body, in metres.",
  {
    body,
    to: z.union([z.string(), vectorField()]).meta({
      title: "To",
      description: "The other end.",
      expected: "a body's name, or a point [x, y, z]",
    }),
    weights: vectorField({
      title: "Weights",
      description: "Of the axes: [1, 0, 1] leaves out height.",
    }).default([1, 1, 1]),
  },
  ({ body: name, to, weights }, names) => {
    const other = typeof to === "string" ? names.find("body", to, "to") : to;
    return gauge(name, names, (bodies, handle) => {
      if (typeof other === "number" && !bodies.has(other)) return 0;
      const [x, y, z] = subtract(
        bodies.position(handle),
        typeof other === "number" ? bodies.position(other) : other,
      );
      return length([x * weights[0], y * weights[1], z * weights[2]]);
    });
  },
);

const touching = measure(
  "touching",
  "1 while a body touches something, else 0.",
  { body, other: nameField("Other", "Only this body, ragdoll or such counts.").optional() },
  (entry, names) => {
    const other =
      entry.other === undefined ? undefined : names.find(undefined, entry.other, "other");
    return gauge(entry.body, names, (bodies, handle) => {
      const counts = (met: Body) =>
        other === undefined || other === met || other === bodies.owner(met);
      return Number(bodies.contacts(handle).some(({ otherBody }) => counts(otherBody)));
    });
  },
);

const vector = (title: string, description: string, unit: string) =>
  vectorField({ title, description, unit }).optional();

export const bodies = component({
  noun: "body",
  about: { title: "Bodies", description: "Rigid bodies, moving or fixed." },
  limit: 16_384,
  schema: bodySchema.extend({
    ...entryFields,
    look: lookField,
    weld: flagField({
      title: "Weld",
      description:
        "Makes meshes of its solid colliders, with no seams between those that touch. It cannot be dynamic then.",
    }).optional(),
  }),
  weigh: ({ colliders }) => ({ colliders: colliders.length }),
  prepare: async (entries) => (entries.some(({ weld }) => weld) ? loadManifold() : undefined),
  build: (world, { weld, colliders, ...entry }): Body =>
    world.bodies.create({ ...entry, colliders: weld ? weldNow(colliders) : colliders }),
  parts: (_, handle) => ({ "": handle }),
  actions: [
    push("force", "One channel: a force on a body."),
    push("torque", "One channel: a torque on a body."),
  ],
  measures: [
    along("position", "How far along a direction a body is, in metres.", direction.default(Y)),
    along("velocity", "How fast a body moves along a direction, in m/s.", direction),
    ofBody("speed", "Of a body, in m/s.", (all, handle) => length(all.velocity(handle))),
    ofBody("spin", "How fast a body turns, in rad/s.", (all, handle) =>
      length(all.angularVelocity(handle)),
    ),
    ofBody(
      "upright",
      "1 while a body's Y axis points up, and −1 while it points down.",
      (all, handle) => rotate(all.pose(handle).rotation, Y)[1],
    ),
    distance,
    touching,
  ],
  commands: [
    command(
      "body.push",
      "Gives a body an impulse, a change of velocity, or both.",
      {
        body,
        impulse: vector("Impulse", "To apply.", "N·s"),
        point: vector("Point", "Where the impulse acts. If omitted: the centre of mass.", "m"),
        velocity: vector("Velocity", "To add to its own.", "m/s"),
      },
      (entry, names, { bodies }) => {
        const handle = names.find("body", entry.body, "body");
        bodies.applyImpulse(handle, entry.impulse ?? ZERO, entry.point);
        if (entry.velocity)
          bodies.setVelocity(handle, add(bodies.velocity(handle), entry.velocity));
      },
    ),
    command(
      "body.set_velocity",
      "Sets a body's velocity, its angular velocity, or both.",
      {
        body,
        velocity: vector("Velocity", "Of its centre of mass. If omitted: as it is.", "m/s"),
        angular_velocity: vector(
          "Angular velocity",
          "About the world's axes. If omitted: as it is.",
          "rad/s",
        ),
      },
      (entry, names, { bodies }) => {
        const handle = names.find("body", entry.body, "body");
        if (entry.velocity) bodies.setVelocity(handle, entry.velocity);
        if (entry.angular_velocity) bodies.setAngularVelocity(handle, entry.angular_velocity);
      },
    ),
    command(
      "body.teleport",
      "Puts a body somewhere else.",
      { body, ...optionalPose("If omitted: as it is.") },
      ({ body: name, position, rotation }, names, { bodies }) => {
        const handle = names.find("body", name, "body");
        bodies.setPose(handle, { position: position ?? bodies.position(handle), rotation });
      },
    ),
  ],
});
