/**
 * Finds the acceleration a that minimises ½ aᵀM a − τᵀa + Σ cost(J a − a_ref), by Newton's method: the
 * problem that all of MuJoCo's solvers solve. At the present a each constraint has a force f, which falls
 * at the rate W, so the way p to the next guess solves
 *
 *     (M + Σ JᵀW J) p = τ − M a + Σ Jᵀf.
 *
 * If the true forces at a + p are those that this assumed, a + p is the answer. That is so as soon as no
 * limit or edge has changed sides. If not, a line search finds how far to go towards it.
 *
 * Rounding errors are then a share of p and not of a, so each pass also refines what came before. Where
 * they are small anyway, it is less work to write the same equation about a = 0, and solve for a + p.
 */
import {
  abs,
  add,
  and,
  atMost,
  div,
  less,
  max,
  mul,
  or,
  select,
  square,
  sub,
  type Value,
} from "../tracer/arithmetic.js";
import { type Cell, repeat, valuesOf, variable, when, write } from "../tracer/control.js";
import type { List } from "../tracer/lists.js";
import { along, dot, minus, negated, plus, project, scaled, TINY, type Vector } from "./algebra.js";
import { forceOf, type Law, respond } from "./laws.js";
import { type Matrix, quadraticForm, solve, symmetric } from "./matrix.js";
import type { SolverCare } from "./precision.js";
import { pick } from "./state.js";

/** Most steps take one to five passes. After the last, the guess stands. */
const MAX_PASSES = 40;
const MAX_SEARCHES = 12;
/** A round cone never settles exactly. The cost of the forces' misses may be this share, squared, of Σ Mᵢᵢ aᵢ². */
const TOLERANCE = 1e-6;
/** A miss of this share of a round cone's surplus is only rounding. */
const ROUNDING = 3e-7;
/** The share of a by which rounding may have blurred it, and the passes that may go to mending that. */
const BLUR_TOLERANCE = 2e-4;
const MAX_REFINEMENTS = 2;
/** A line search ends once it corrects its step by less than this share. */
const SEARCH_TOLERANCE = 0.1;

/** The solver's cells for the degrees of freedom that one constraint involves. */
export interface Support {
  readonly guess: readonly Cell[];
  readonly way: readonly Cell[];
  readonly right: readonly Cell[];
  /** The lower triangle. */
  readonly hessian: readonly (readonly Cell[])[];
}

export interface Constraint {
  readonly support: Support;
  readonly jacobian: readonly Vector[];
  readonly reference: Vector;
  readonly law: Law;
}

export const surplusOf = ({ jacobian, reference, support }: Constraint): Vector =>
  minus(project(jacobian, valuesOf(support.guess)), reference);

/** Adds a constraint's part to both sides of the equation, and returns what it assumed. */
function linearise(constraint: Constraint, isAboutZero: boolean) {
  const { support, jacobian, reference, law } = constraint;
  const surplus = surplusOf(constraint);
  const { offset, curvature } = respond(law, surplus);
  const push = forceOf({ offset, curvature }, isAboutZero ? negated(reference) : surplus);
  const columns = support.right.map((_, i) => jacobian.map((row) => row[i]));
  for (const [i, column] of columns.entries()) {
    support.right[i].add(dot(column, push));
    const weighted = project(curvature, column);
    for (const [j, cell] of support.hessian[i].entries()) cell.add(dot(weighted, columns[j]));
  }
  return { constraint, surplus, assumed: { offset, curvature } };
}

/** A constraint on the way from the guess to the next one. */
interface Course {
  readonly law: Law;
  readonly surplus: Vector;
  readonly change: Vector;
  /** The force that was assumed at the end of the way. */
  readonly assumed: Vector;
}

/**
 * The share s of the way p at which the total cost is least. Its slope there is
 * (s − 1) pᵀM p + Σ J p · (assumed force − true force), which only ever rises. Newton's method finds the
 * root, and halves the bracket instead where it would all but cross it: with dry friction it can leap from
 * end to end for ever.
 */
function searchLine(inertia: Value, courses: List<Course>): Value {
  const [share, low, high] = [variable(1), variable(0), variable(1e6)];
  repeat(MAX_SEARCHES, () => {
    const at = share.get();
    const slope = variable(mul(sub(at, 1), inertia));
    const bend = variable(add(inertia, TINY));
    courses.forEach(({ law, surplus, change, assumed }) => {
      const there = along(surplus, change, at);
      const response = respond(law, there);
      slope.add(dot(change, minus(assumed, forceOf(response, there))));
      bend.add(quadraticForm(response.curvature, change));
    });
    const isShort = less(slope.get(), 0);
    const [from, to] = [select(isShort, at, low.get()), select(isShort, high.get(), at)];
    const root = sub(at, div(slope.get(), bend.get()));
    const isInside = atMost(abs(sub(root, at)), mul(sub(to, from), 0.9));
    const next = select(isInside, root, mul(add(from, to), 0.5));
    low.reset(from);
    high.reset(to);
    share.set(next);
    return less(mul(next, SEARCH_TOLERANCE), abs(sub(next, at)));
  });
  return share.get();
}

/** Constraints take their supports from it, and then it solves them. */
export class Solver {
  private readonly cells: Record<"guess" | "way" | "right", Cell[]>;
  /** The entries that some constraint may add to. */
  private readonly hessian: (Cell | undefined)[][];

  constructor(
    size: number,
    private readonly care: SolverCare,
  ) {
    const fresh = () => Array.from({ length: size }, () => variable());
    this.cells = { guess: fresh(), way: fresh(), right: fresh() };
    this.hessian = this.cells.guess.map(() => []);
  }

  /** `dofs` must be in rising order. */
  support(dofs: readonly number[]): Support {
    const { guess, way, right } = this.cells;
    const hessian = dofs.map((i, row) =>
      dofs.slice(0, row + 1).map((j) => (this.hessian[i][j] ??= variable())),
    );
    return { guess: pick(guess, dofs), way: pick(way, dofs), right: pick(right, dofs), hessian };
  }

  /** Afterwards the answer is in each support's `guess` too. */
  solve(mass: Matrix, force: Vector, constraints: List<Constraint>, start: Vector): Vector {
    if (constraints.isEmpty) return solve(mass, force);
    const { guess, way, right } = this.cells;
    write(guess, start, "reset");
    const { isAboutZero, magnification } = this.care;
    const diagonal = mass.map((row, i) => row[i]);
    const refinements = variable(0);
    repeat(MAX_PASSES, () => {
      const unbalanced = isAboutZero ? force : minus(force, project(mass, valuesOf(guess)));
      for (const [i, row] of this.hessian.entries()) {
        right[i].reset(unbalanced[i]);
        for (const [j, cell] of row.entries()) cell?.reset(mass[i][j]);
      }
      const linearised = constraints.map((each) => linearise(each, isAboutZero));
      const matrix = symmetric(force.length, (i, j) => this.hessian[i][j]?.get() ?? mass[i][j]);
      const answer = solve(matrix, valuesOf(right));
      const whole = isAboutZero ? minus(answer, valuesOf(guess)) : answer;
      write(way, whole, "reset");

      const error = variable(0);
      const courses = linearised.map(({ constraint, surplus, assumed: response }): Course => {
        const { law, support, jacobian } = constraint;
        const change = project(jacobian, valuesOf(support.way));
        const there = plus(surplus, change);
        const [assumed, actual] = [forceOf(response, there), forceOf(respond(law, there), there)];
        const miss = minus(assumed, actual);
        const cost = div(dot(miss, miss), law.stiffness);
        const noise = mul(mul(dot(there, there), law.stiffness), square(ROUNDING));
        error.add(law.type === "cone" ? max(sub(cost, noise), 0) : cost);
        return { law, surplus, change, assumed };
      });
      const scale = add(dot(valuesOf(guess).map(square), diagonal), TINY);
      const isOff = less(mul(scale, square(TOLERANCE)), error.get());
      const share = variable(1);
      when(isOff, () => share.set(searchLine(quadraticForm(mass, whole), courses)));
      for (const [i, each] of scaled(whole, share.get()).entries()) guess[i].add(each);
      if (magnification === 0) return isOff;
      const blur = mul(quadraticForm(mass, whole), square(ROUNDING * magnification));
      refinements.add(select(isOff, 0, 1));
      const mayRefine = atMost(refinements.get(), MAX_REFINEMENTS);
      return or(isOff, and(mayRefine, less(mul(scale, square(BLUR_TOLERANCE)), blur)));
    });
    return valuesOf(guess);
  }
}
