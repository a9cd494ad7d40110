/** A game of gait orders goes in turns, also when a person plays it. */
import type { LocomotionInspection, LocomotionScene, Run } from "worldfork";
import { TURN_TICKS } from "#lab-support";

function worldInTurns({ scene, world }: Run): LocomotionInspection | undefined {
  const hasTurns = scene.kind === "locomotion" && (scene as LocomotionScene).spec.drive === "gaits";
  return hasTurns ? (world.inspect(0) as LocomotionInspection) : undefined;
}

/** Whether the next frame would ignore its action. */
export function isMidTurn(run: Run): boolean {
  return (worldInTurns(run)?.frame ?? 0) % TURN_TICKS > 0;
}

/** Logs a person's order as a policy does its own, if the last frame took one. */
export function logOrder(run: Run): void {
  const world = worldInTurns(run);
  if (!world || world.frame % TURN_TICKS !== 1 || world.turn.ticks === 0) return;
  const { stage, order, frame } = world;
  run.log({ type: "order", turn: Math.ceil(frame / TURN_TICKS), stage, source: "person", order });
}
