/** One sentence: which variant is better and by how much, or that the seeds cannot tell. */
import { sum } from "../../core/numbers.js";
import { seedsOf } from "../spec.js";
import { mean, SIGNIFICANCE } from "../statistics.js";
import {
  type Contest,
  contestsIn,
  hasGoal,
  measureOf,
  pooledContests,
  trialsIn,
} from "./contests.js";
import { counted, number } from "./format.js";
import type { Report } from "./report.js";
import { isFinished, type Summary } from "./summary.js";

/** A leader with this many times its rival's work is not simply better. */
const MORE_WORK = 1.25;
/** More variants than this are counted, not named. */
const MOST_NAMED = 2;

const isClear = ({ adjustedP }: Contest): boolean => adjustedP !== null && adjustedP < SIGNIFICANCE;
const isWon = (contest: Contest): boolean => isClear(contest) && contest.lead > 0;

function reversed({ a, b, wins, losses, mean, interval, lead, ...rest }: Contest): Contest {
  const mirrored: Contest["interval"] = interval && [-interval[1], -interval[0]];
  const sides = { a: b, b: a, wins: losses, losses: wins };
  return { ...rest, ...sides, mean: -mean, interval: mirrored, lead: -lead };
}

/** Those at the highest work, and of a tuned variant only the tuned form: all of them have met. */
function contendersOf({ variants }: Report): number[] {
  const most = Math.max(...variants.map(({ work = 0 }) => work));
  const untuned = new Set(variants.map(({ tunedFrom }) => tunedFrom));
  const top = [...variants.keys()].filter((at) => (variants[at].work ?? 0) === most);
  const tuned = top.filter((at) => !untuned.has(at));
  return tuned.length > 1 ? tuned : top;
}

/** The contests of the variant that trails in the fewest, from its side, with the closest first. */
function leadersContests(contenders: readonly number[], all: readonly Contest[]): Contest[] {
  const sides = all
    .filter(({ a, b }) => contenders.includes(a) && contenders.includes(b))
    .flatMap((contest) => [contest, reversed(contest)]);
  const records = contenders
    .map((variant) => sides.filter(({ a }) => a === variant))
    .filter((own) => own.length > 0);
  const trails = (own: Contest[]) => own.filter(({ lead }) => lead < 0).length;
  const meanLead = (own: Contest[]) => mean(own.map(({ lead }) => lead));
  const [best = []] = records.sort((x, y) => trails(x) - trails(y) || meanLead(y) - meanLead(x));
  return best.sort((x, y) => x.lead - y.lead);
}

function endedEarly(report: Report, sceneIndex: number, variant: number): number {
  const trials = trialsIn(report, sceneIndex).filter(isFinished);
  return trials.filter((one) => one.variantIndex === variant && one.terminal && !one.success)
    .length;
}

/** A name that is itself a list would run into the sentence. */
const quoted = (name: string): string => (/[,;:]| and /.test(name) ? `“${name}”` : name);

/** How `a` did against `b`, to follow its name. */
function marginIn(report: Report, sceneIndex: number, contest: Contest): string {
  const measure = measureOf(report, sceneIndex);
  const [own, other] = [contest.a, contest.b].map((at) => report.perScene[sceneIndex].summary[at]);
  const share = ({ successes, episodes }: Summary) => `${successes} of ${episodes}`;
  const successes = `reaches the goal in ${share(own)} trials against ${share(other)}`;
  if (measure === "success") return successes;
  const [better, worse] = measure === "time" ? ["sooner", "later"] : ["more", "less"];
  const [size, way] = [number(Math.abs(contest.mean)), contest.lead < 0 ? worse : better];
  if (measure === "reward") {
    const isUneven = hasGoal(report, sceneIndex) && own.successRate !== other.successRate;
    const earns = `earns ${size} ${way} reward (${number(own.reward)} in all)`;
    if (isUneven) return `${earns} and ${successes}`;
    // Where all rewards are costs, the world that ends first has paid the least.
    const [ended, othersEnded] = [contest.a, contest.b].map((at) =>
      endedEarly(report, sceneIndex, at),
    );
    if (ended <= othersEnded) return earns;
    return `${earns}, though its world ends in ${counted(ended, "trial")} against ${othersEnded}`;
  }
  if (own.successRate === 1 && other.successRate === 1) {
    return `reaches the goal ${size} s ${way} (in ${number(own.completionSeconds)} s)`;
  }
  if (own.successes === 0 || other.successes === 0) return successes;
  const { maxFrames, dt } = report.tasks[sceneIndex];
  return `${successes}, and ${size} s ${way} if a miss counts as ${number(maxFrames * dt)} s`;
}

function pooledMargin(report: Report, { a, b, wins, losses, pairs }: Contest): string {
  const isLost = (contest: Contest) =>
    [contest, reversed(contest)].some((side) => side.a === b && side.b === a && isWon(side));
  const lost = report.tasks.filter((_, at) =>
    contestsIn(report, at, measureOf(report, at)).some(isLost),
  );
  const though = lost.length > 0 ? `, though it is worse in ${counted(lost.length, "scene")}` : "";
  return `wins ${number(wins)} of ${counted(pairs, "paired trial")} and loses ${number(losses)}${though}`;
}

function withMoreWork([own, other]: readonly Summary[]): string {
  const ratio = own.work && other.work ? own.work / other.work : 0;
  return ratio < MORE_WORK ? "" : `, with ${number(Number(ratio.toPrecision(2)))} times the work`;
}

/** With no index, it is about all scenes together. */
export function verdictOf(report: Report, sceneIndex?: number): string {
  const isPooled = sceneIndex === undefined;
  const names = report.variants.map(({ label }) => quoted(label));
  const { summary } = isPooled ? report : report.perScene[sceneIndex];
  const contenders = contendersOf(report);
  const contests = leadersContests(
    contenders,
    isPooled
      ? pooledContests(report)
      : contestsIn(report, sceneIndex, measureOf(report, sceneIndex)),
  );
  const failed = sum(contenders.map((at) => summary[at].failed));
  if (contests.length === 0) {
    return failed > 0
      ? `There is no verdict, as ${counted(failed, "trial")} failed.`
      : "There is no verdict, as it takes two variants to compare.";
  }

  const leader = names[contests[0].a];
  const rivals = (some: readonly Contest[]): string =>
    some.length > MOST_NAMED
      ? `${some.length} others`
      : some.map(({ b }) => names[b]).join(" and ");
  const margin = (contest: Contest): string =>
    (isPooled ? pooledMargin(report, contest) : marginIn(report, sceneIndex, contest)) +
    withMoreWork([summary[contest.a], summary[contest.b]]);
  const ending = failed > 0 ? `; ${counted(failed, "failed trial")} left out.` : ".";
  const seeds = new Set(seedsOf(report.spec)).size;
  const cannotTell = `${seeds === 1 ? "one seed" : `${number(seeds)} seeds`} cannot tell`;
  const [beaten, open] = [contests.filter(isWon), contests.filter((one) => !isWon(one))];
  const [closest] = open.length > 0 ? open : beaten;
  const rival = names[closest.b];

  if (contests.every(({ wins, losses }) => wins + losses === 0)) {
    return `${leader} scores the same as ${rivals(contests)} in every trial${ending}`;
  }
  if (open.length === 0) {
    // Among many variants, each has met the first alone.
    const met = contenders.filter((at) => summary[at].episodes > 0).length - 1 === contests.length;
    if (!met) {
      return `${leader} leads, and is better than ${rivals(beaten)}, the only test that it had: it ${margin(closest)}${ending}`;
    }
    const against = contests.length > 1 ? `against ${rival}, the next best, ` : "";
    const all = beaten.length > MOST_NAMED ? `all ${rivals(beaten)}` : rivals(beaten);
    return `${leader} is better than ${all}: ${against}it ${margin(closest)}${ending}`;
  }
  if (beaten.length > 0) {
    return `${leader} is better than ${rivals(beaten)}, but ${cannotTell} it from ${rivals(open)}${ending}`;
  }
  const first = open.length > 1 ? `the leader, ${leader},` : leader;
  const opening = `${cannotTell.replace(/^o/, "O")} ${first} from ${rivals(open)}`;
  if (open.length > 1 || closest.lead === 0) return opening + ending;
  return `${opening}: the first ${margin(closest)}, which may be luck${ending}`;
}
