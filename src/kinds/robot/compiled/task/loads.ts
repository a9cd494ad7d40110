/** What can only be read from a state once its constraints are solved: accelerations, and the forces of contacts. */
import type { GeomQuery } from "../../task/graph.js";
import type { Attachment, Pair } from "../model/mechanism.js";
import {
  along,
  combine,
  cross,
  dot,
  minus,
  negated,
  plus,
  project,
  scaled,
  TINY,
  type Vector,
  ZERO,
} from "../physics/algebra.js";
import type { Placed } from "../physics/collision/touches.js";
import { dynamicsOf } from "../physics/dynamics.js";
import { accelerationAt, newtonEuler } from "../physics/forces.js";
import { type Movement, movementsOf, plusSpatial, type Spatial } from "../physics/kinematics.js";
import { forceOf, respond } from "../physics/laws.js";
import { surplusOf } from "../physics/solver.js";
import {
  abs,
  add,
  atMost,
  div,
  less,
  type Mask,
  max,
  min,
  mul,
  neg,
  select,
  square,
  sub,
  type Value,
  within,
} from "../tracer/arithmetic.js";
import { type Cell, valuesOf, variable } from "../tracer/control.js";
import { isAskedFor, type World } from "./world.js";

/** Whether a ray meets a shape, in the shape's own frame. */
type RayTest = (size: Vector, from: Vector, way: Vector) => Mask;

function meetsEllipsoid(radii: Vector, from: Vector, way: Vector): Mask {
  const [start, direction] = [from, way].map((each) => each.map((x, i) => div(x, radii[i])));
  const nearest = along(
    start,
    direction,
    max(neg(div(dot(start, direction), dot(direction, direction))), 0),
  );
  return atMost(dot(nearest, nearest), 1);
}

/** The stretches of the ray that lie between each pair of faces must overlap. */
function meetsBox(size: Vector, from: Vector, way: Vector): Mask {
  const inverses = way.map((x) => div(1, select(less(abs(x), TINY), TINY, x)));
  const middles = from.map((x, i) => neg(mul(x, inverses[i])));
  const halves = size.map((half, i) => mul(half, abs(inverses[i])));
  return atMost(minus(middles, halves).reduce(max, 0), plus(middles, halves).reduce(min));
}

/** By the nearest points of the ray and the capsule's axis, each found from the other in turn. */
function meetsCapsule([radius, half]: Vector, from: Vector, way: Vector): Mask {
  const across = way.slice(0, 2);
  const ahead = (gap: Vector, direction: Vector) =>
    max(neg(div(dot(gap, direction), add(dot(direction, direction), TINY))), 0);
  const height = within(add(from[2], mul(way[2], ahead(from.slice(0, 2), across))), half);
  const gap = [from[0], from[1], sub(from[2], height)];
  const nearest = along(gap, way, ahead(gap, way));
  return atMost(dot(nearest, nearest), square(radius));
}

export const RAY_TESTS: Partial<Record<Attachment["type"], RayTest>> = {
  sphere: ([radius], from, way) => meetsEllipsoid([radius, radius, radius], from, way),
  ellipsoid: meetsEllipsoid,
  box: meetsBox,
  capsule: meetsCapsule,
};

/** A touch sensor's site, and the side of a contact that its body is on: −1 for the first, 1 for the second. */
interface Zone extends Placed {
  readonly side: number;
  readonly total: Cell;
}

export class Loads {
  private readonly movements: readonly Movement[];
  private readonly queried: Map<GeomQuery, Cell>;
  private readonly touched: Map<number, Cell>;
  /** For each body, the force of all its contacts, and then their torque about its origin. */
  private readonly external: Cell[][];

  /** The contacts' forces are summed for these queries, and in these sites. */
  constructor(
    private readonly world: World,
    queries: readonly GeomQuery[],
    sites: readonly number[],
  ) {
    const { mechanism, state } = world;
    this.queried = new Map(queries.map((query) => [query, variable(0)]));
    this.touched = new Map(sites.map((site) => [site, variable(0)]));
    this.external = mechanism.bodies.map(() => [...ZERO, ...ZERO].map((zero) => variable(zero)));
    const { contacts, qacc } = dynamicsOf(mechanism, state, (pair) => this.about(pair));
    this.movements = movementsOf(mechanism, world.kinematics(), state.qvel, qacc);
    contacts.forEach((contact) => {
      const { law, directions, about } = contact;
      const surplus = surplusOf(contact);
      const rows = forceOf(respond(law, surplus), surplus);
      const [normalForce] = rows;
      const force = combine(directions.slice(0, 3), rows);
      const spin = combine([ZERO, ...directions.slice(3)], rows.slice(2));
      const from = (origin: Vector) => plus(contact.position, minus(about.ends[1].origin, origin));
      for (const [i, { origin, cells }] of about.ends.entries()) {
        const wrench = [...force, ...plus(spin, cross(from(origin), force))];
        for (const [j, part] of (i ? wrench : negated(wrench)).entries()) cells[j].add(part);
      }
      for (const [i, cell] of [...this.queried.values()].entries())
        cell.add(mul(normalForce, about.shares[i]));
      // A contact counts if a ray from it, out of the site's body, meets the site.
      for (const { type, size, origin, position, rotation, side, total } of about.zones) {
        const start = project(rotation, minus(from(origin), position));
        const way = project(rotation, scaled(directions[0], neg(side)));
        total.add(select((RAY_TESTS[type] as RayTest)(size, start, way), normalForce, 0));
      }
    });
  }

  contactForce(query: GeomQuery): Value {
    return (this.queried.get(query) as Cell).get();
  }

  touch(site: number): Value {
    return (this.touched.get(site) as Cell).get();
  }

  /** As an accelerometer feels it, so with gravity's opposite in it. */
  accelerationAt(body: number, point: Vector): Spatial {
    const movement = this.movements[body];
    const linear = minus(accelerationAt(movement, point), this.world.mechanism.gravity);
    return { angular: movement.acceleration.angular, linear };
  }

  /** What a body's parent does to it, with the torque about a point of that body. */
  jointLoad(root: number, point: Vector): Spatial {
    const { world } = this;
    const { frames } = world.kinematics();
    const parts = world.subtree(root).map((body): Spatial => {
      const needed = newtonEuler(
        world.inertias()[body],
        this.movements[body],
        world.mechanism.gravity,
      );
      const external = valuesOf(this.external[body]);
      const linear = minus(needed.linear, external);
      const lever = minus(minus(frames[body].origin, frames[root].origin), point);
      return {
        linear,
        angular: plus(minus(needed.angular, external.slice(3)), cross(lever, linear)),
      };
    });
    return parts.reduce(plusSpatial);
  }

  private about(pair: Pair) {
    const { world } = this;
    const { geoms, sites } = world.mechanism;
    const bodies = pair.geoms.map((geom) => geoms[geom].body);
    const zones = [...this.touched].flatMap(([index, total]): Zone[] => {
      const { body, type, size } = sites[index];
      if (!bodies.includes(body)) return [];
      const { origin, position, rotation } = world.frameOf({ sort: "site", index });
      return [{ type, size, origin, position, rotation, total, side: body === bodies[1] ? 1 : -1 }];
    });
    const ends = bodies.map((body) => ({
      origin: world.kinematics().frames[body].origin,
      cells: this.external[body],
    }));
    const shares = [...this.queried.keys()].map((query) => Number(isAskedFor(query, pair)));
    return { ends, shares, zones };
  }
}
