/**
 * Finds rings that touch, cross or nest, by sweeping a line across them from left to right (Shamos
 * and Hoey, 1976). Before two edges meet they are neighbours on that line, so only neighbours are
 * compared, however many long edges lie side by side.
 */
import { formatPath, type Path } from "../../../core/problems.js";
import type { Findings } from "../../../core/validate.js";
import { distanceToSegment, turn } from "../geometry.js";
import type { Ring, Vec } from "../spec.js";

/** Walls nearer than this, in metres, touch. */
const TOUCH = 1e-6;

/** With free space on its left. */
export interface PlacedRing {
  readonly path: Path;
  readonly points: Ring;
}

/** An edge, with its ends in the order that the sweep meets them. */
interface Span {
  readonly ring: number;
  readonly left: Vec;
  readonly right: Vec;
  readonly freeAbove: boolean;
}

interface Corner {
  readonly ring: number;
  readonly point: Vec;
  readonly spans: readonly Span[];
}

/** By x and then by y, which treats an upright edge as leaning slightly to the right. */
function sweepOrder(a: Vec, b: Vec): number {
  return a[0] - b[0] || a[1] - b[1];
}

function cornersOf({ points }: PlacedRing, ring: number): Corner[] {
  const spans = points.map((a, index): Span => {
    const b = points[(index + 1) % points.length];
    const freeAbove = sweepOrder(a, b) < 0;
    return { ring, left: freeAbove ? a : b, right: freeAbove ? b : a, freeAbove };
  });
  return points.map((point, index) => ({
    ring,
    point,
    spans: [spans[index], spans[(index || points.length) - 1]],
  }));
}

/** An end of `other` that lies on `span`, unless it is the corner between the two. */
function endOn({ left, right }: Span, other: Span): Vec | undefined {
  return [other.left, other.right].find(
    (end) => end !== left && end !== right && distanceToSegment(end, left, right) < TOUCH,
  );
}

function meetingPoint(p: Span, q: Span): Vec | undefined {
  const end = endOn(p, q) ?? endOn(q, p);
  if (end) return end;
  const [from, to] = [turn(p.left, p.right, q.left), turn(p.left, p.right, q.right)];
  if (from * to >= 0 || turn(q.left, q.right, p.left) * turn(q.left, q.right, p.right) >= 0)
    return undefined;
  const share = from / (from - to);
  return [
    q.left[0] + share * (q.right[0] - q.left[0]),
    q.left[1] + share * (q.right[1] - q.left[1]),
  ];
}

class Sweep {
  /** By ring, the place of its fault. */
  readonly faulty = new Map<number, Vec>();
  private readonly begun = new Set<number>();
  /** The edges that the line crosses, from the bottom up. */
  private line: Span[] = [];

  constructor(
    private readonly rings: readonly PlacedRing[],
    private readonly findings: Findings,
  ) {}

  pass(corner: Corner, previous: Corner | undefined): void {
    const { ring, point, spans } = corner;
    if (this.faulty.has(ring)) return;
    // Two corners on one spot need not have edges on the line at the same time.
    if (previous && !this.faulty.has(previous.ring) && sweepOrder(previous.point, point) === 0) {
      this.reportMeeting(previous.ring, ring, point);
      this.dropFaulty();
      if (this.faulty.has(ring)) return;
    }
    const ending = spans.filter((span) => span.right === point);
    const starting = spans
      .filter((span) => span.left === point)
      .sort((a, b) => turn(point, b.right, a.right));
    let at = this.countBelow(point);
    // The edges that end here are the next ones up, unless rounding has misled the search.
    if (ending.length > 0 && !ending.includes(this.line[at]))
      at = this.line.findIndex((span) => ending.includes(span));
    for (const span of ending) this.line.splice(this.line.indexOf(span, at), 1);
    this.line.splice(at, 0, ...starting);
    const sound =
      this.staysApart(at - 1, at + starting.length) &&
      (this.begun.has(ring) || this.startsFree(corner, at));
    this.begun.add(ring);
    if (!sound) this.dropFaulty();
  }

  private countBelow(point: Vec): number {
    let [low, high] = [0, this.line.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      const { left, right } = this.line[middle];
      if (turn(left, right, point) > 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Compares the neighbours from one place on the line to another, and reports the first that meet. */
  private staysApart(first: number, last: number): boolean {
    for (let i = Math.max(first, 0); i < Math.min(last, this.line.length - 1); i++) {
      const point = meetingPoint(this.line[i], this.line[i + 1]);
      if (!point) continue;
      this.reportMeeting(this.line[i].ring, this.line[i + 1].ring, point);
      return false;
    }
    return true;
  }

  /** A hole's first corner must have free space below it. */
  private startsFree({ ring, point }: Corner, at: number): boolean {
    const below: Span | undefined = this.line[at - 1];
    if (ring === 0 || below?.freeAbove || (!below && this.faulty.has(0))) return true;
    const place = below?.ring
      ? `inside ${formatPath(this.rings[below.ring].path)}`
      : "outside the boundary";
    this.report(
      ring,
      point,
      `lies ${place} at [${point.join(", ")}]; expected a hole in free space`,
    );
    return false;
  }

  /** Takes the faulty rings off the line, and compares the edges that this makes neighbours. */
  private dropFaulty(): void {
    let [first, last] = [Infinity, 0];
    do {
      const isFaulty = (span: Span) => this.faulty.has(span.ring);
      first = Math.min(first, this.line.findIndex(isFaulty) - 1);
      last = Math.max(last, this.line.findLastIndex(isFaulty));
      this.line = this.line.filter((span) => !isFaulty(span));
    } while (!this.findings.full && !this.staysApart(first, last));
  }

  /** The error goes to the ring that is written later. */
  private reportMeeting(a: number, b: number, point: Vec): void {
    const what = a === b ? "itself" : formatPath(this.rings[Math.min(a, b)].path);
    const where = point.map((value) => Number(value.toFixed(3))).join(", ");
    this.report(
      Math.max(a, b),
      point,
      `touches or crosses ${what} at [${where}]; expected walls to stay apart`,
    );
  }

  private report(ring: number, place: Vec, message: string): void {
    this.faulty.set(ring, place);
    this.findings.error(this.rings[ring].path, message);
  }
}

/** The places where rings are at fault, by index, each with an error. The first ring is the boundary. */
export function findFaultyRings(
  rings: readonly PlacedRing[],
  findings: Findings,
): Map<number, Vec> {
  const corners = rings.flatMap(cornersOf).sort((a, b) => sweepOrder(a.point, b.point));
  const sweep = new Sweep(rings, findings);
  let previous: Corner | undefined;
  for (const corner of corners) {
    if (findings.full) break;
    sweep.pass(corner, previous);
    if (!sweep.faulty.has(corner.ring)) previous = corner;
  }
  return sweep.faulty;
}
