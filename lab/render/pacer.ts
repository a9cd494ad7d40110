/** A picture that takes the GPU longer than this is followed by a rest, in milliseconds. */
const SLOW_MS = 50;
/** Idle motion runs at 30 Hz at most, and takes no more than a tenth of a slow GPU's time. */
const IDLE_MS = 30;
const IDLE_REST = 9;
/** After this long a silent GPU is no longer waited for. */
const GIVE_UP_MS = 3000;

/**
 * Keeps pictures from queueing up on a slow GPU, which would stall the page; and where the CPU does
 * the drawing, leaves half of it to the planner. A query is answered once its picture is complete.
 */
export class Pacer {
  private query: WebGLQuery | undefined;
  private busy = false;
  private startedAt = 0;
  private cost = 0;

  constructor(private readonly gl: WebGL2RenderingContext) {}

  /** Whether to draw now. `idle` means that only decorative motion asks for it. */
  allows(now: number, idle: boolean): boolean {
    const elapsed = now - this.startedAt;
    if (this.busy && this.query) {
      const done = this.gl.getQueryParameter(this.query, this.gl.QUERY_RESULT_AVAILABLE);
      // Answers come a frame or two late even from a fast GPU, which is therefore not waited for.
      if (!done && elapsed < GIVE_UP_MS) return !idle && this.cost <= SLOW_MS && elapsed <= SLOW_MS;
      this.busy = false;
      this.cost = Math.min(elapsed, GIVE_UP_MS / 3);
    }
    const rest = this.cost > SLOW_MS ? this.cost * (idle ? IDLE_REST : 1) : 0;
    if (idle) return elapsed >= Math.max(IDLE_MS, this.cost + rest);
    return rest === 0 || elapsed >= this.cost + rest;
  }

  /** Call after submitting a picture. */
  drew(now: number): void {
    if (this.busy) return;
    this.query ??= this.gl.createQuery();
    this.gl.beginQuery(this.gl.ANY_SAMPLES_PASSED, this.query);
    this.gl.endQuery(this.gl.ANY_SAMPLES_PASSED);
    this.busy = true;
    this.startedAt = now;
  }

  /** After the context was lost, and the query with it. */
  reset(): void {
    this.query = undefined;
    this.busy = false;
  }
}
