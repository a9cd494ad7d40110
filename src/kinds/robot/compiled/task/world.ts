/** What can be read from a state without solving its constraints. Each stage is traced when first asked for. */
import { sum as total } from "../../../../core/numbers.js";
import type { GeomQuery } from "../../task/graph.js";
import { MAX_CLEARANCE } from "../../task/graph.js";
import type { Mechanism, Pair, Subject } from "../model/mechanism.js";
import { actuationOf } from "../physics/actuation.js";
import { cross, dot, minus, plus, project, scaled, type Vector, ZERO } from "../physics/algebra.js";
import { distanceOf } from "../physics/collision/colliders.js";
import { SHAPE_TYPES } from "../physics/collision/shape.js";
import { beside, placed, touchesOf } from "../physics/collision/touches.js";
import { displacementOf, stretchOf } from "../physics/forces.js";
import { compositesOf, inertiaOf, massMatrixOf } from "../physics/inertia.js";
import {
  atPoint,
  attached,
  type Frame,
  kinematicsOf,
  movementsOf,
  type Spatial,
} from "../physics/kinematics.js";
import { quadraticForm } from "../physics/matrix.js";
import type { State } from "../physics/state.js";
import { min, mul, square, sum, type Value } from "../tracer/arithmetic.js";
import { variable } from "../tracer/control.js";
import { List } from "../tracer/lists.js";

export function lazily<T>(make: () => T): () => T {
  let made: { value: T } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}

export function isAskedFor({ geoms, others }: GeomQuery, { geoms: [a, b] }: Pair): boolean {
  const joins = (own: number, other: number) =>
    geoms.includes(own) && (others?.includes(other) ?? true);
  return joins(a, b) || joins(b, a);
}

/** The pairs of a clearance, each in the order of its shapes. */
export const pairsOf = ({ geoms, others = [] }: GeomQuery, types: readonly number[]): number[][] =>
  geoms.flatMap((a) =>
    others.flatMap((b) => (a === b ? [] : [types[a] <= types[b] ? [a, b] : [b, a]])),
  );

export class World {
  readonly kinematics = lazily(() => kinematicsOf(this.mechanism, this.state));
  readonly movements = lazily(() =>
    movementsOf(this.mechanism, this.kinematics(), this.state.qvel),
  );
  readonly inertias = lazily(() =>
    this.mechanism.bodies.map((body, i) => inertiaOf(body, this.kinematics().frames[i])),
  );
  readonly actuation = lazily(() => actuationOf(this.mechanism, this.kinematics(), this.state));

  constructor(
    readonly mechanism: Mechanism,
    readonly state: State,
    readonly time: Value,
  ) {}

  frameOf({ sort, index }: Subject): Frame & { body: number } {
    const { bodies, sites, geoms } = this.mechanism;
    const attachment = sort === "site" ? sites[index] : sort === "geom" ? geoms[index] : undefined;
    const body = attachment?.body ?? index;
    const frame = this.kinematics().frames[body];
    const offset = sort === "body" ? bodies[body].inertial : attachment;
    return { ...(offset ? attached(frame, offset) : frame), body };
  }

  /** Of a body, at a point that counts from its origin. */
  velocityAt(body: number, point: Vector): Spatial {
    const { drift, velocity } = this.movements()[body];
    return { angular: velocity.angular, linear: plus(drift, atPoint(velocity, point)) };
  }

  subtree(root: number): number[] {
    const members = [root];
    for (const [body, { parent }] of this.mechanism.bodies.entries())
      if (body > root && members.includes(parent)) members.push(body);
    return members;
  }

  centre(root: number): Vector {
    const { origin } = this.kinematics().frames[root];
    return plus(
      origin,
      this.mean(root, (body) => this.centreFrom(origin, body)),
    );
  }

  centreVelocity(root: number): Vector {
    return this.mean(root, (body) => this.velocityAt(body, this.inertias()[body].centre).linear);
  }

  /** About the subtree's centre of mass: Σ I ω + m (c − c̄) × v. */
  angularMomentum(root: number): Vector {
    const middle = this.centre(root);
    const parts = this.subtree(root).map((body) => {
      const { mass, centre, tensor } = this.inertias()[body];
      const { angular, linear } = this.velocityAt(body, centre);
      const orbit = cross(this.centreFrom(middle, body), scaled(linear, mass));
      return plus(project(tensor, angular), orbit);
    });
    return parts.reduce(plus);
  }

  potentialEnergy(): Value {
    const { mechanism, state } = this;
    const { bodies, dofs, tendons, joints, gravity } = mechanism;
    return sum([
      ...bodies.map(({ mass }, body) => mul(dot(gravity, this.centreFrom(ZERO, body)), -mass)),
      ...[...dofs, ...tendons].map((each) =>
        mul(square(stretchOf(each, state)), each.stiffness / 2),
      ),
      ...joints.map((joint) =>
        mul(sum(displacementOf(joint, state).map(square)), joint.spring.stiffness / 2),
      ),
    ]);
  }

  kineticEnergy(): Value {
    const composites = compositesOf(this.mechanism, this.inertias());
    const mass = massMatrixOf(this.mechanism, this.kinematics(), this.inertias(), composites);
    return mul(quadraticForm(mass, this.state.qvel), 0.5);
  }

  touching(query: GeomQuery): Value {
    const { mechanism } = this;
    const pairs = mechanism.pairs.filter((pair) => isAskedFor(query, pair));
    const answer = variable(0);
    touchesOf(mechanism, this.kinematics(), pairs, () => undefined).forEach(() => {
      answer.set(1);
    });
    return answer.get();
  }

  clearance(query: GeomQuery): Value {
    const { mechanism } = this;
    const order = mechanism.geoms.map(({ type }) => SHAPE_TYPES.indexOf(type));
    const pairs = pairsOf(query, order).map((pair) =>
      pair.map((geom) => placed(mechanism, this.kinematics(), geom)),
    );
    const least = variable(MAX_CLEARANCE);
    List.of(pairs).forEach(([first, second]) => {
      const distance = distanceOf(first.type, second.type)?.(beside(first, second), second);
      least.set(min(least.get(), distance as Value));
    });
    return least.get();
  }

  private centreFrom(point: Vector, body: number): Vector {
    const { origin } = this.kinematics().frames[body];
    return plus(minus(origin, point), this.inertias()[body].centre);
  }

  /** Over a subtree, by mass. One with no mass has its root's. */
  private mean(root: number, of: (body: number) => Vector): Vector {
    const members = this.subtree(root);
    const masses = members.map((body) => this.mechanism.bodies[body].mass);
    const mass = total(masses);
    if (mass === 0) return of(root);
    return members.map((body, i) => scaled(of(body), masses[i] / mass)).reduce(plus);
  }
}
