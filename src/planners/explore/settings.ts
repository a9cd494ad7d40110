import * as z from "zod";
import { MAX_WORLDS } from "../../core/batch.js";
import { flag, frames, MAX_HORIZON, real, whole } from "../settings.js";

export const exploreSettings = z.object({
  walkers: whole(256, 1, MAX_WORLDS, {
    title: "Walkers",
    description: "Worlds that are forked side by side.",
    common: true,
  }),
  horizon: whole(24, 1, MAX_HORIZON, {
    title: "Horizon",
    description: "Actions to look ahead, or beyond the prize that a flood has found.",
    common: true,
  }),
  frames,
  search_iterations: whole(1, 1, 128, {
    title: "Sweeps",
    description: "Sweeps along the best path in each decision.",
    common: true,
  }),
  cell_size: real(0, 0, 1e6, {
    title: "Cell size",
    description: "The side of a cell, in metres or the columns' units. 0 measures the scene.",
    common: true,
  }),
  cell_columns: z.string().default("").meta({
    title: "Cell columns",
    description: "Observation columns, with commas between, in place of the agents' positions.",
  }),
  archive: whole(2048, 1, 65536, {
    title: "Archive",
    description: "Worlds that a flood keeps to fork. At most 16 for each walker, and 64 MiB.",
  }),
  flood_frames: whole(30_000_000, 0, 2_000_000_000, {
    title: "Flood budget",
    description:
      "The most frames that a decision spends on floods, and on sweeps beyond the usual.",
  }),
  eager_flood: flag(true, {
    title: "Eager flood",
    description: "Flood for a prize even while the present path earns a steady reward.",
  }),
});

export type ExploreSettings = z.output<typeof exploreSettings>;
