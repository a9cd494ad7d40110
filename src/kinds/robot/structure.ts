/** What a task needs to know of a model, as plain data. Every index is MuJoCo's own. */

export type Range = readonly [low: number, high: number];

/** `name` is empty where the model gives none. */
export interface Named {
  readonly name: string;
}

/** A run of numbers in one of MuJoCo's arrays. */
export interface Span {
  readonly first: number;
  readonly count: number;
}

/** Body 0 is the world, and a parent comes before its children. */
export interface Body extends Named {
  readonly parent: number;
  /** Its topmost ancestor below the world. */
  readonly root: number;
  /** Whether any joint lies between it and the world. */
  readonly canMove: boolean;
}

export interface Joint extends Named {
  readonly type: "free" | "ball" | "slide" | "hinge";
  readonly body: number;
  readonly qpos: Span;
  readonly qvel: Span;
  /** Of a limited hinge or slide. */
  readonly range?: Range;
  /** Of a limited ball, rad. */
  readonly maxAngle?: number;
}

/** A site or a geom. */
export interface Attachment extends Named {
  readonly body: number;
}

export interface Geom extends Attachment {
  readonly collides: boolean;
}

export interface Actuator extends Named {
  /** Undefined if it pulls on a tendon, a site or a body. */
  readonly joint?: number;
  readonly ctrl: Span;
  readonly force: Span;
}

/** A position servo rests where its setpoint is offset + slope × `actuator_length[length]`. */
export interface Servo {
  readonly offset: number;
  readonly slope: number;
  readonly length: number;
}

/** One number of `ctrl`. */
export interface Control extends Named {
  /** The model's own, or else what follows from a joint's limits or a force's. */
  readonly range?: Range;
  /** Whether MuJoCo clamps it to that range. */
  readonly isLimited: boolean;
  /** Set if it is the setpoint of a position servo. */
  readonly servo?: Servo;
  /** Set if a servo follows this number of `act`, which filters or integrates the control. */
  readonly activation?: Servo & { readonly index: number };
}

export interface Sensor extends Named {
  readonly data: Span;
  /** Whether it reads a force or an acceleration. */
  readonly needsForces: boolean;
}

export interface Keyframe extends Named {
  readonly qpos: readonly number[];
}

/** The arrays of MuJoCo's state that a step changes, by their names there. */
export const PHYSICS_FIELDS = [
  "qpos",
  "qvel",
  "act",
  "ctrl",
  "qacc_warmstart",
  "history",
  "plastic",
  "plugin_state",
  "flexvert_lambda",
  "flexvert_conage",
] as const;
export type PhysicsField = (typeof PHYSICS_FIELDS)[number];

export interface Structure extends Named {
  /** s. */
  readonly timestep: number;
  /** Roughly the microseconds of one time step: a fixed estimate, never a measurement. */
  readonly stepCost: number;
  readonly sizes: Readonly<Record<PhysicsField, number>>;
  readonly bodies: readonly Body[];
  readonly joints: readonly Joint[];
  readonly sites: readonly Attachment[];
  readonly geoms: readonly Geom[];
  readonly actuators: readonly Actuator[];
  readonly controls: readonly Control[];
  /** Empty if the model has switched its sensors off. */
  readonly sensors: readonly Sensor[];
  /** The bodies that the user moves, and the physics does not. */
  readonly mocaps: readonly number[];
  readonly keyframes: readonly Keyframe[];
}

export const indicesOf = ({ first, count }: Span): number[] =>
  Array.from({ length: count }, (_, i) => first + i);

export const sliceOf = <T>(values: readonly T[], { first, count }: Span): T[] =>
  values.slice(first, first + count);

/** The sensor that this number of `sensordata` belongs to. */
export const sensorAt = ({ sensors }: Structure, index: number): number =>
  sensors.findLastIndex(({ data }) => data.first <= index);

/** A free joint seldom has a name, so a joint without one goes by that of its body. */
export function jointNames({ joints, bodies }: Structure): string[] {
  const given = joints.map(({ name }) => name);
  return joints.map(({ name, body }) => {
    const isAlone = joints.filter((joint) => joint.body === body).length === 1;
    return name || (isAlone && !given.includes(bodies[body].name) ? bodies[body].name : "");
  });
}
