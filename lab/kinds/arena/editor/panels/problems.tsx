/** The draft's errors and warnings. Each entry leads to its shape, or to its text. */
import { signal } from "@preact/signals";
import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-preact";
import type { Problem } from "worldfork";
import { selectAndShow } from "../commands.js";
import { idAt, pointsOf, shapesOf } from "../model/plan.js";
import { plan, verdict, view, wantedView } from "../state.js";
import { chooseTool } from "../tools.js";

const MAX_LISTED = 50;

/** For the JSON view to put its cursor on. */
export const focusedProblem = signal<Problem | undefined>(undefined);

function Entry({ problem, isError }: { problem: Problem; isError: boolean }) {
  const shapes = view.value === "plan" ? plan.value : undefined;
  const id = idAt(problem.path);
  const shape = shapes && shapesOf(shapes).find((shape) => id.startsWith(shape.id));
  function show(): void {
    if (shape && isError) {
      chooseTool("select");
      selectAndShow([pointsOf(shapes, new Set([id])).length > 0 ? id : shape.id]);
    } else {
      wantedView.value = "json";
      focusedProblem.value = problem;
    }
  }
  const Icon = isError ? CircleAlert : TriangleAlert;
  return (
    <button type="button" class={isError ? "error" : "warning"} onClick={show}>
      <Icon size={14} aria-label={isError ? "Error" : "Warning"} />
      {shape && <strong>{shape.name}</strong>}
      <span>{String(problem)}</span>
    </button>
  );
}

export function Problems() {
  const { errors, warnings, of } = verdict.value;
  const bodies = of?.source?.bodies;
  // A scene that has only just been begun is not yet at fault.
  const isEmpty = view.value === "plan" && Array.isArray(bodies) && bodies.length === 0;
  const all = [...errors.filter(({ path }) => !isEmpty || path !== "bodies"), ...warnings];
  return (
    <section class="problems scroll" aria-label="Problems" aria-live="polite">
      {isEmpty && (
        <p>
          <Info size={14} aria-hidden="true" /> Place a vehicle to begin.
        </p>
      )}
      {of && errors.length === 0 && (
        <p class="valid">
          <CircleCheck size={14} aria-hidden="true" /> Ready to run
        </p>
      )}
      {all.slice(0, MAX_LISTED).map((problem) => (
        <Entry key={String(problem)} problem={problem} isError={errors.includes(problem)} />
      ))}
      {all.length > MAX_LISTED && <p>… and {all.length - MAX_LISTED} more</p>}
    </section>
  );
}
