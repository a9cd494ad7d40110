/** The event stream for analysis. It is worked out from a run's worlds and its log alone. */
import type { RunEvent } from "../../core/policy.js";
import { isOver, type LocomotionInspection } from "./engine/inspection.js";
import { round } from "./policies/observation.js";
import { type LocomotionSpec, PHYSICS_VERSION, TURN_TICKS } from "./spec.js";

/** Metres. */
const MILESTONE = 5;

export interface GameEvent {
  type: string;
  tick: number;
  stage: number;
  [field: string]: unknown;
}

type World = LocomotionInspection;

const isDown = ({ near, far }: World["grounded"][number]): boolean => near || far;

/** What is about to happen in a world, before its next tick. */
function eventsBefore(world: World): GameEvent[] {
  const at = { tick: world.frame, stage: world.stage };
  const { body, ticks } = world.stages[world.stage];
  const events: GameEvent[] = [];
  if (ticks === 0) events.push({ type: "StageStart", ...at, body });
  if (world.frame % TURN_TICKS === 0) {
    events.push({ type: "TurnStart", ...at, turn: world.frame / TURN_TICKS + 1 });
  }
  return events;
}

/** What happened in the tick that led from one world to the next. */
function eventsBetween(spec: LocomotionSpec, before: World, after: World): GameEvent[] {
  const { stage } = before;
  const at = { tick: after.frame, stage };
  const [was, is] = [before.stages[stage], after.stages[stage]];
  const isSame = after.stage === stage;
  const torques = isSame ? after.joints.map(({ torque }) => torque) : after.partingTorques;
  const events: GameEvent[] = [
    { type: "Servo", ...at, torques: torques.map((torque) => round(torque, 3)) },
  ];
  spec.stages[stage].links.forEach(({ name, isFoot }, link) => {
    if (!isSame || !isFoot || isDown(before.grounded[link]) || !isDown(after.grounded[link]))
      return;
    events.push({ type: "Footstrike", ...at, foot: name, x: round(after.bodies[link].x) });
  });
  const metres = MILESTONE * Math.floor(is.bestX / MILESTONE);
  if (metres > was.bestX) events.push({ type: "Milestone", ...at, metres });
  if (isOver(was) || !isOver(is)) return events;
  const { outcome, fall } = is;
  const distance = round(is.distance);
  if (fall) events.push({ type: "Fall", ...at, why: fall, x: distance });
  events.push({ type: "StageEnd", ...at, outcome, distance, return: round(is.return, 3) });
  return events;
}

/** Call `frame` after each tick and `log` for each event of the run, and `finish` at the end. */
export class EventStream {
  private count = 0;
  private ticks = 0;
  private isAnnounced = false;

  constructor(
    private readonly spec: LocomotionSpec,
    private world: World,
    private readonly write: (event: object) => void,
  ) {}

  log({ type, label, observation, ...fields }: RunEvent): void {
    if (type !== "order" && type !== "fallback") return;
    const { frame: tick, stage } = this.world;
    this.emit([{ type: type === "order" ? "Order" : "Fallback", tick, stage, ...fields }]);
  }

  frame(world: World): void {
    this.emit(eventsBetween(this.spec, this.world, world));
    this.world = world;
    this.ticks++;
    this.isAnnounced = false;
  }

  finish(): void {
    const { ticks, count: events } = this;
    this.write({ type: "summary", ticks, events, gameVersion: PHYSICS_VERSION });
  }

  /** A stage or a turn is announced only once something happens in it. */
  private emit(events: GameEvent[]): void {
    for (const event of this.isAnnounced ? events : [...eventsBefore(this.world), ...events]) {
      this.write(event);
      this.count++;
    }
    this.isAnnounced = true;
  }
}
