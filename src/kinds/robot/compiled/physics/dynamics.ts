/** Forward dynamics: the stages from a state to its acceleration, in the order of MuJoCo's `mj_forward`. */
import type { Mechanism, Pair } from "../model/mechanism.js";
import { variable } from "../tracer/control.js";
import { List } from "../tracer/lists.js";
import { actuationOf } from "./actuation.js";
import { plus } from "./algebra.js";
import { contactsOf } from "./contacts.js";
import { equalityConstraints } from "./equalities.js";
import { dragsOf } from "./fluid.js";
import { inertialForces, passiveForces } from "./forces.js";
import { compositesOf, inertiaOf, massMatrixOf } from "./inertia.js";
import { kinematicsOf, movementsOf } from "./kinematics.js";
import { frictionConstraints, limitConstraints } from "./limits.js";
import { solverCareOf } from "./precision.js";
import { type Constraint, Solver } from "./solver.js";
import type { State } from "./state.js";

export type Dynamics<T = undefined> = ReturnType<typeof dynamicsOf<T>>;

/** Whatever the caller does not use is dropped. `about` gives what it wants to know of each contact's pair. */
export function dynamicsOf<T>(mechanism: Mechanism, state: State, about: (pair: Pair) => T) {
  const kinematics = kinematicsOf(mechanism, state);
  const movements = movementsOf(mechanism, kinematics, state.qvel);
  const inertias = mechanism.bodies.map((body, i) => inertiaOf(body, kinematics.frames[i]));
  const actuation = actuationOf(mechanism, kinematics, state);
  const drags = dragsOf(mechanism, kinematics, state);
  const force = [
    inertialForces(mechanism, kinematics, inertias, movements),
    passiveForces(mechanism, state, drags),
    actuation.jointForces,
  ].reduce(plus);
  const composites = compositesOf(mechanism, inertias);
  const mass = massMatrixOf(mechanism, kinematics, inertias, composites);

  const solver = new Solver(force.length, solverCareOf(mechanism));
  const contacts = contactsOf(mechanism, kinematics, state, solver, about);
  const count = variable(0);
  contacts.forEach(() => {
    count.add(1);
  });
  const constraints = List.join<Constraint>(
    equalityConstraints(mechanism, kinematics, movements, state, solver),
    frictionConstraints(mechanism, state, solver),
    limitConstraints(mechanism, state, solver),
    contacts,
  );
  const qacc = solver.solve(mass, force, constraints, state.qacc_warmstart);
  const contactCount = count.get();
  return {
    kinematics,
    movements,
    inertias,
    composites,
    mass,
    actuation,
    drags,
    contacts,
    contactCount,
    qacc,
  };
}
