/** A first task for a bare model, to change into one's own. */
import type { RobotInspection, RobotScene } from "worldfork";
import type { Json } from "../../state/fields.js";

const rounded = (value: number): number => Number(value.toFixed(2));

/** The base of a robot that travels, or else the far end of its last limb. */
export function likelyBody({ looks: { bodies } }: RobotScene): number {
  const base = bodies.findIndex(({ roams }) => roams);
  return base >= 0 ? base : bodies.findLastIndex(({ isFixed }) => !isFixed);
}

/** For an expression. A name that the model does not give, or that needs escapes, makes way for MuJoCo's number. */
function quotedName({ bodyNames }: RobotScene, body: number): string {
  const isPlain = /^(?!body\d+$|goal$)[^'\\]+$/.test(bodyNames[body]);
  return isPlain ? `'${bodyNames[body]}'` : `'body:${body + 1}'`;
}

/** Asks a body to reach a target, which starts a little way from where it is in `world`. */
export function reachingTask(scene: RobotScene, world: RobotInspection, body: number): Json {
  const { source, looks } = scene;
  const { x, y, z } = world.bodies[body];
  const step = looks.extent / 4;
  const { root } = looks.bodies[body];
  const { roams } = looks.bodies[root];
  const goal = [x + step, y, roams ? z : Math.max(z - step, Math.min(z, step))];
  const name = quotedName(scene, body);
  // Without this, a walker gets there as readily on its head as on its feet.
  const upright = { value: `norm(zaxis(${quotedName(scene, root)}) - [0, 0, 1])`, weight: -10 };
  const distance = { name: "distance", value: `norm(position(${name}) - position('goal'))` };
  return {
    ...source,
    targets: { ...(source.targets as Json), goal: goal.map(rounded) },
    measures: [...((source.measures as Json[] | undefined) ?? []), distance],
    rewards: {
      reach: { measure: "distance", weight: -10 },
      ...(roams && { upright }),
      calm: { value: "quadratic(qvel())", weight: -0.02 },
    },
  };
}
