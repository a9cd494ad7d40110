/** The kinds that the Lab can show. Each is fetched when it is first used. */
import type { KindRegistry } from "../state/kind.js";

export const KINDS: KindRegistry = {
  arena: async () => (await import("./arena/index.js")).arena,
  locomotion: async () => (await import("./locomotion/index.js")).locomotion,
  robot: async () => (await import("./robot/index.js")).robot,
  spatial: async () => (await import("./spatial/index.js")).spatial,
};
