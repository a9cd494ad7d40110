import { WorldforkError } from "../../../core/errors.js";
import { nearestName, show } from "../../../core/problems.js";
import { Findings } from "../../../core/validate.js";
import { agentCatalogue } from "../catalogue.js";
import { CABLE_LENGTH, HOOK_RADIUS, looseHookOffset } from "../compile/hooks.js";
import { resolveBodies } from "../compile/inherit.js";
import type { Layout } from "../compile/layout.js";
import { fullBody } from "../schema/body.js";
import type { Zone } from "../spec.js";
import { copyOf, type Draft, readLayout, removeBodies, vehiclesOf } from "./draft.js";
import { addFirstBody, circlesOf, type Newcomer, place } from "./placement.js";

/** What belongs to a body's place in the scene, and so outlasts a change of its type. */
const OWN_KEYS = [
  "position",
  "velocity",
  "angle",
  "omega",
  "controlled",
  "cargo",
  "respawn",
] as const;

/** The scene's own type of that name comes before the catalogue's, so that a user's edits are kept. */
export function setVehicleType(draft: Draft, layout: Layout, name: string): void {
  const catalogue = agentCatalogue();
  const { agent_types: types } = layout.scene;
  if (!Object.hasOwn(types, name)) {
    if (!Object.hasOwn(catalogue, name)) {
      const nearest = nearestName(name, Object.keys({ ...catalogue, ...types }));
      const message = `No agent type is named ${show(name)}; the nearest is ${show(nearest)}.`;
      throw new WorldforkError("NOT_FOUND", message, { path: "vehicleType" });
    }
    draft.agent_types = { ...draft.agent_types, [name]: catalogue[name] };
  }
  const bare = { ...readLayout(draft).scene, bodies: [{ agent_type: name }] };
  const [inherited] = resolveBodies(bare, new Findings());
  for (const index of vehiclesOf(layout)) {
    const body = draft.bodies[index];
    for (const key of Object.keys(fullBody.shape)) {
      if (!OWN_KEYS.some((own) => own === key)) delete body[key];
    }
    body.agent_type = name;
    for (const key of OWN_KEYS) {
      const value = layout.resolved[index][key];
      if (body[key] == null && String(value) !== String(inherited[key])) body[key] = copyOf(value);
    }
  }
}

/** The tethers that a copy of a vehicle gets: its automatic ones, since they can find a rock. */
function linesOf({ scene }: Layout, vehicle: number): number[] {
  return scene.tethers.flatMap(({ a, automatic }, index) =>
    a === vehicle && automatic ? [index] : [],
  );
}

function newcomerLike(layout: Layout, vehicle: number): Newcomer {
  const { radius, start } = layout.bodies[vehicle];
  const hooks = linesOf(layout, vehicle)
    .filter((index) => layout.hooked.includes(index))
    .map((index): Zone => {
      const length = layout.scene.tethers[index].rest_length ?? CABLE_LENGTH;
      return {
        position: looseHookOffset(radius, start.angle, length, layout.flight),
        radius: HOOK_RADIUS,
      };
    });
  return { near: [start.x, start.y], circles: [{ position: [0, 0], radius }, ...hooks] };
}

/** Removes the last vehicles, or appends copies of the present ones in turn. */
export function setVehicleCount(draft: Draft, layout: Layout, count: number): void {
  const vehicles = vehiclesOf(layout);
  if (count <= vehicles.length) {
    removeBodies(draft, layout, vehicles.slice(count));
    return;
  }
  if (vehicles.length === 0) {
    addFirstBody(draft, layout, { controlled: true, radius: 0.5 }, "vehicleCount");
    setVehicleCount(draft, readLayout(draft), count);
    return;
  }
  const shapes = vehicles.map((vehicle) => newcomerLike(layout, vehicle));
  const copies = Array.from({ length: count - shapes.length }, (_, i) => shapes[i % shapes.length]);
  place(layout, copies, circlesOf(layout), "vehicleCount").forEach((position, i) => {
    const original = vehicles[i % vehicles.length];
    for (const line of linesOf(layout, original)) {
      draft.tethers?.push({ ...copyOf(draft.tethers[line]), a: draft.bodies.length, b: -1 });
    }
    draft.bodies.push({ ...copyOf(draft.bodies[original]), position });
  });
}
