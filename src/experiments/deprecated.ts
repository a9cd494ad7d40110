/**
 * Three figures of a trial each have a second, deprecated name. Programs, stored files and workers
 * may know only that one, so all that is written has both names, and either is read.
 */
import { isRecord } from "../core/validate.js";

export interface DeprecatedFigures<Value> {
  /** @deprecated Use `contacts`. */
  collisions: Value;
  /** @deprecated Use `simulatedFrames`. */
  simulatorFrames: Value;
}

export interface DeprecatedOutcome extends DeprecatedFigures<number> {
  /** @deprecated Use `terminal`. */
  dead: boolean;
}

export function deprecatedFigures<Value>(figures: {
  contacts: Value;
  simulatedFrames: Value;
}): DeprecatedFigures<Value> {
  return { collisions: figures.contacts, simulatorFrames: figures.simulatedFrames };
}

export function deprecatedOutcome(outcome: {
  terminal: boolean;
  contacts: number;
  simulatedFrames: number;
}): DeprecatedOutcome {
  return { dead: outcome.terminal, ...deprecatedFigures(outcome) };
}

/** For an outcome that is yet to be checked. */
export function fillCurrentNames(data: unknown): unknown {
  if (!isRecord(data)) return data;
  const { dead: terminal, collisions: contacts, simulatorFrames: simulatedFrames } = data;
  return { terminal, contacts, simulatedFrames, ...data };
}
