/** A model as the compiled engine sees it: plain numbers, in MuJoCo's order and with its flags applied. */
import type { Range } from "../../structure.js";
import type { Quaternion, Rotation, Vector } from "../physics/algebra.js";
import type { ShapeType } from "../physics/collision/shape.js";

/** A frame within its parent's. */
export interface Offset {
  readonly position: Vector;
  readonly rotation: Rotation;
  readonly quaternion: Quaternion;
}

/** A site or a geom. */
export interface Attachment extends Offset {
  readonly body: number;
  readonly type: ShapeType;
  readonly size: readonly number[];
}

/** What MuJoCo's `solref` and `solimp` come to. `physics/softness.ts` has the equations. */
export interface Softness {
  readonly stiffness: number;
  readonly damping: number;
  /** The impedance at full depth, 1 less that, and how much lower it is at the first touch. */
  readonly impedance: number;
  readonly slack: number;
  readonly rise: number;
  readonly inverseWidth: number;
  readonly midpoint: number;
  readonly power: number;
  /** Of the two power curves, so that they meet at the midpoint. */
  readonly scales: readonly [number, number];
  /** The acceleration that a unit of force gives here, in the model's reference pose. */
  readonly mobility: number;
}

export interface Limit {
  readonly range: Range;
  readonly margin: number;
  readonly softness: Softness;
}

export interface Joint {
  readonly type: "free" | "ball" | "slide" | "hinge";
  /** Its first index in `qpos`, and in `qvel`. */
  readonly qpos: number;
  readonly dof: number;
  readonly axis: Vector;
  readonly anchor: Vector;
  /** The position of a hinge or slide in which its body is as the model draws it. */
  readonly reference: number;
  /** A hinge or slide has these two as a `Coordinate` as well. */
  readonly spring: { readonly stiffness: number; readonly rest: readonly number[] };
  readonly limit?: Limit;
  /** Of all its actuators together. */
  readonly forceRange?: Range;
}

export interface Body extends Offset {
  readonly parent: number;
  /** Its index among the targets, if the user moves it. */
  readonly mocap?: number;
  readonly joints: readonly Joint[];
  /** All degrees of freedom that move it, from the root down. */
  readonly dofs: readonly number[];
  readonly mass: number;
  /** The centre of mass and the principal axes, and the moments of inertia about those. */
  readonly inertial: Offset;
  readonly moments: readonly number[];
  /** The share of its weight that a force from outside bears. */
  readonly gravcomp: number;
}

/** A weighted sum of degrees of freedom: a row of a Jacobian. A mechanism's own never change. */
export interface Row {
  readonly dofs: readonly number[];
  readonly weights: Vector;
}

/** One degree of freedom, or a fixed tendon. Both have the same springs, dampers and constraints. */
export interface Coordinate extends Row {
  /** For each degree of freedom, its index in `qpos`. Empty for those of ball and free joints. */
  readonly qpos: readonly number[];
  /** As that of a `Softness`. */
  readonly mobility: number;
  readonly armature: number;
  readonly damping: number;
  readonly stiffness: number;
  /** The spring is slack between these lengths. */
  readonly rest: Range;
  readonly limit?: Limit;
  readonly friction?: { readonly loss: number; readonly softness: Softness };
}

/** Force = gain × input + bias, where both are a + b × length + c × velocity. */
export interface Actuator extends Row {
  readonly qpos: readonly number[];
  /** Set if it drives that joint, and not a tendon. */
  readonly joint?: Joint;
  /** Set if it pushes there. The weights are then a force and a torque in the site's axes. */
  readonly site?: Attachment;
  readonly gain: readonly number[];
  readonly bias: readonly number[];
  readonly forceRange?: Range;
  readonly activation?: Activation;
}

export interface Activation {
  /** In `act`. */
  readonly index: number;
  /** s. Without one, it integrates the control. */
  readonly timeConstant?: number;
  /** Its rate is multiplied by this in a step: the time step, or less for an exact filter. */
  readonly step: number;
  readonly range?: Range;
  /** Whether the force follows the activation at the end of the step. */
  readonly isEarly: boolean;
}

/** A joint or tendon, as far as it has moved from the model's reference pose. */
type Travel = Pick<Coordinate, "dofs" | "weights" | "qpos"> & { readonly reference: number };

/** One travel is held to a polynomial of another, whose lowest power comes first. */
export interface Coupling {
  readonly follower: Travel;
  readonly leader: Travel;
  readonly polynomial: readonly number[];
  readonly softness: Softness;
}

/** Two frames are held at one point, and by a weld in one orientation too. */
export interface Tie {
  readonly ends: readonly (Offset & { readonly body: number })[];
  readonly softness: Softness;
  readonly weld?: { readonly scale: number; readonly softness: Softness };
}

/** Two geoms that may touch. */
export interface Pair {
  readonly geoms: readonly [number, number];
  /** They push once they are nearer than this. */
  readonly margin: number;
  /** Sliding, twice; spinning; rolling, twice: as many of these as `condim` has. */
  readonly friction: readonly number[];
  readonly softness: Softness;
}

/** A body's frame is that of its centre of mass, and an xbody's is its own. */
export interface Subject {
  readonly sort: string;
  readonly index: number;
}

export interface Sensor {
  /** MuJoCo's name, such as `framepos`. */
  readonly type: string;
  readonly subject: Subject;
  readonly reference?: Subject;
  /** The most that it reads; 0 for no limit. */
  readonly cutoff: number;
}

export interface Mechanism {
  readonly timestep: number;
  readonly integrator: "Euler" | "RK4" | "implicitfast";
  /** Whether Euler takes the joints' damping implicitly. */
  readonly dampsImplicitly: boolean;
  readonly gravity: Vector;
  readonly fluid?: { readonly density: number; readonly viscosity: number; readonly wind: Vector };
  readonly cone: "pyramidal" | "elliptic";
  readonly impratio: number;
  readonly bodies: readonly Body[];
  readonly joints: readonly Joint[];
  /** For each degree of freedom: its body, and the chain from the root down to itself. */
  readonly dofs: readonly (Coordinate & { body: number; chain: readonly number[] })[];
  readonly tendons: readonly Coordinate[];
  readonly actuators: readonly Actuator[];
  readonly couplings: readonly Coupling[];
  readonly ties: readonly Tie[];
  readonly sites: readonly Attachment[];
  /** With the radius of a sphere around each. */
  readonly geoms: readonly (Attachment & { radius: number })[];
  readonly pairs: readonly Pair[];
  readonly sensors: readonly Sensor[];
}
