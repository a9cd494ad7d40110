import { expect } from "vitest";
import { WorldforkError } from "worldfork";

/** The error that a call throws, which must be one of ours. */
export function errorOf(call) {
  try {
    call();
  } catch (error) {
    expect(error).toBeInstanceOf(WorldforkError);
    return error;
  }
  throw new Error("The call did not throw.");
}

/** Matches an error by its code and some of its message. */
export const failure = (code, text = "") =>
  expect.objectContaining({ code, message: expect.stringContaining(text) });
