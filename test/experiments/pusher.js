import { existsSync } from "node:fs";

const dial = { default: 0, min: 0, max: 99 };

/**
 * A planner that always pushes east, so its best setting is known. Its dials do nothing. It fails
 * at full push while the file that BROKEN names exists.
 */
export default {
  name: "pusher",
  planners: {
    pusher: {
      settings: {
        push: { default: 0.5, min: -1, max: 1 },
        note: { default: "" },
        ...Object.fromEntries([..."abcdefgh"].map((name) => [name, dial])),
      },
      create({ scene, settings: { push } }) {
        if (push === 1 && existsSync(process.env.BROKEN ?? "")) throw new Error("too hard");
        const action = scene.channels.map((_, channel) => (channel === 0 ? push : 0));
        return { advance: () => true, result: () => [{ action, frames: 30 }] };
      },
    },
  },
};
