/**
 * A handle is a plain number, so it means the same thing in a world, in its forks and snapshots,
 * and in a file. It is a serial number followed by 20 bits of a hash of the thing's description. After a
 * restore the same serial numbers are handed out again: making the same thing again gives the same handle,
 * as a rollback needs, while a handle to something else is stale.
 */
import { hashWords } from "../../../core/hash.js";

export type Handle<Noun extends string = string> = number & { readonly noun: Noun };
export type Body = Handle<"body">;
export type Collider = Handle<"collider">;
export type Joint = Handle<"joint">;

const CHECK_DIGITS = 5;
const CHECKS = 1 << (4 * CHECK_DIGITS);

/** Things are numbered from 1, in the order of their making. */
export const serialOf = (handle: number): number => Math.floor(handle / CHECKS);

/** Stored worlds hold handles, so neither this function nor any `identity` may change. */
export function makeHandle(serial: number, identity: unknown): number {
  const text = JSON.stringify(identity);
  const codes: number[] = [];
  for (const character of text) codes.push(character.charCodeAt(0));
  const hash = hashWords(codes);
  return serial * CHECKS + Number.parseInt(hash.slice(0, CHECK_DIGITS), 16);
}
