/** The draft's errors and warnings. Each entry leads to its shape, its tool, or its text. */
import { signal } from "@preact/signals";
import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from "lucide-preact";
import type { Problem } from "worldfork";
import { selectAndShow } from "../commands.js";
import { idAt, pointsOf } from "../model/plan.js";
import { nextStep, type Remark, ROAD_FAULTS } from "../model/wording.js";
import { MAX_REMARKS, plan, remarks, verdict, view, wantedView } from "../state.js";
import { chooseTool, roadFault, type ToolName } from "../tools.js";
import { refusedField } from "./property-input.js";

/** By the path of a list that lacks something, the tool that adds to it. */
const MENDING_TOOLS: Record<string, ToolName | undefined> = {
  bodies: "rock",
  bases: "base",
  gates: "gate",
  pickups: "pickup",
  refineries: "refinery",
  tethers: "tether",
};

/** For the JSON view to put its cursor on. */
export const focusedProblem = signal<Problem | undefined>(undefined);

function show({ problem, shape, needsJson }: Remark): void {
  if (needsJson) {
    wantedView.value = "json";
    focusedProblem.value = problem;
    return;
  }
  const [shapes, id] = [plan.peek(), idAt(problem.path)];
  const isPoint = shapes && pointsOf(shapes, new Set([id])).length > 0;
  chooseTool(MENDING_TOOLS[problem.path] ?? "select");
  selectAndShow(shape ? [isPoint ? id : shape] : []);
}

function Entry({ remark }: { remark: Remark }) {
  const isError = verdict.value.errors.includes(remark.problem);
  const Icon = isError ? CircleAlert : TriangleAlert;
  return (
    <button type="button" class={isError ? "error" : "warning"} onClick={() => show(remark)}>
      <Icon size={14} aria-label={isError ? "Error" : "Warning"} />
      <span>
        {remark.subject && <strong>{remark.subject}: </strong>}
        {remark.text}
      </span>
    </button>
  );
}

interface Status {
  glyph: LucideIcon;
  tone?: "valid" | "error";
  text: string;
}

/** One line about the draft as a whole, where its problems do not speak for it. */
function statusOf(isEmpty: boolean): Status | undefined {
  const { errors, warnings, of } = verdict.value;
  const fault = roadFault.value && ROAD_FAULTS[roadFault.value.cause];
  if (fault) return { glyph: CircleAlert, tone: "error", text: `${fault.label}. ${fault.advice}` };
  if (refusedField.value) return { glyph: CircleAlert, tone: "error", text: refusedField.value };
  if (isEmpty) return { glyph: Info, text: "Place a vehicle to begin." };
  if (!of?.source || errors.length + warnings.length > 0) return undefined;
  const lacking = plan.value && nextStep(of.source);
  if (lacking) return { glyph: Info, text: `It runs, with nothing to do. ${lacking}` };
  return { glyph: CircleCheck, tone: "valid", text: "Ready to run" };
}

export function Problems() {
  const bodies = verdict.value.of?.source?.bodies;
  // A scene that has only just been begun is not yet at fault.
  const isEmpty = view.value === "plan" && Array.isArray(bodies) && bodies.length === 0;
  const listed = remarks.value.filter(({ problem }) => !isEmpty || problem.path !== "bodies");
  const status = statusOf(isEmpty);
  return (
    <section class="problems scroll" aria-label="Problems" aria-live="polite">
      {status && (
        <p class={status.tone}>
          <status.glyph size={14} aria-hidden="true" /> {status.text}
        </p>
      )}
      {listed.map((remark) => (
        <Entry key={remark.subject + remark.text} remark={remark} />
      ))}
      {remarks.value.length === MAX_REMARKS && <p>Only the first {MAX_REMARKS} are listed.</p>}
    </section>
  );
}
