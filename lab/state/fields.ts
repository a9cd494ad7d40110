/** A run is a scene and some changes to it. Each change belongs to a field of a form. */
import type { SettingValue } from "worldfork";
import type { Field } from "../ui/field.js";

export type Json = Record<string, unknown>;

/** `default` is the scene's value. Keys `scene.…` and `reward.…` change the scene, `set.…` the planner. */
export interface RunField extends Field {
  panel: "setup" | "controller" | "rewards";
  /** The heading that it stands under. */
  group: string;

  /** Puts a value into a copy of the scene's JSON, or returns a new one. */
  write?(source: Json, value: SettingValue): Json | undefined;
  /** Whether it is written after the others, as a count of bodies is after their shapes. */
  last?: boolean;
}

export const changesScene = (key: string): boolean => /^(scene|reward)\./.test(key);

/** Writes a key of one of the scene's objects. */
export function writeInto(parent: string, key: string): RunField["write"] {
  return (source, value) => ({
    ...source,
    [parent]: { ...(source[parent] as Json), [key]: value },
  });
}
