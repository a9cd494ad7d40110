/** The parts of the reward in the frame on show. They add up to it. */
import { computed } from "@preact/signals";
import { words } from "../ui/format.js";
import { active } from "./run.js";
import { shownReadout } from "./view.js";

/** Half of the last digit that is shown. */
const UNSEEN = 0.05;
/** Each frame's reward is rounded to float32, apart from its terms. */
const ROUNDING = 1e-5;

export interface RewardRow {
  title: string;
  total: number;
  /** Its index in `scene.rewardTerms`. */
  term?: number;
}

/** The titles of the terms that can pay, by their indices. */
export const paying = computed(() => {
  const terms = active.value?.task.kind.rewardTerms(active.value.scene) ?? [];
  return new Map(terms.map(({ term, title }) => [term, title]));
});

export const rewardRows = computed((): RewardRow[] => {
  const [run, status] = [active.value, shownReadout.value?.status];
  if (!run || !status) return [];
  const { reward, termTotals } = status;
  const rows: RewardRow[] = run.scene.rewardTerms.flatMap((name, term) => {
    const total = termTotals[term] ?? 0;
    // A term whose weight is 0 now may have paid before.
    const title = paying.value.get(term) ?? (total !== 0 && words(name));
    return title ? { title, total, term } : [];
  });
  // Files of the first release hold the reward so far, but not its terms.
  const rest = rows.reduce((left, { total }) => left - total, reward);
  const size = rows.reduce((sum, { total }) => sum + Math.abs(total), 0);
  return Math.abs(rest) > UNSEEN + ROUNDING * size
    ? [...rows, { title: "Before the file was saved", total: rest }]
    : rows;
});
