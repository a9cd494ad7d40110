import type { LabKind } from "./kind.js";

/** A kind is only ever handed scenes of its own, which the types here cannot say. */
const KINDS: Record<string, () => Promise<unknown>> = {
  arena: async () => (await import("./arena/index.js")).arena,
  locomotion: async () => (await import("./locomotion/index.js")).locomotion,
  spatial: async () => (await import("./spatial/index.js")).spatial,
};

export const hasKind = (kind: string): boolean => Object.hasOwn(KINDS, kind);

export async function loadKind(kind: string): Promise<LabKind> {
  if (!hasKind(kind)) throw new Error(`The Lab cannot show a scene of the kind "${kind}".`);
  return (await KINDS[kind]()) as LabKind;
}
