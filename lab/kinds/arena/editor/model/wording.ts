/** The compiler's problems in the plan's terms: shapes and fields by their names, and no paths. */
import type { Problem } from "worldfork";
import { activityOf, type RoadFault } from "#lab-support";
import type { Json } from "../../../../state/fields.js";
import { sentence } from "../../../../ui/format.js";
import { idAt, layoutOf, planOf, shapeIdOf, shapesOf } from "./plan.js";
import { groupsOf, sceneGroups } from "./properties.js";

export interface Remark {
  readonly problem: Problem;
  /** The id of the shape that it is about. */
  readonly shape?: string;
  /** That shape's name, the field's title, or both. */
  readonly subject: string;
  readonly text: string;
  /** Whether only the JSON shows what it is about. */
  readonly needsJson: boolean;
}

/** For the problems that drawing leads to. Each pattern is tried on "path: message". */
const PLAIN_WORDS: [pattern: RegExp, text: string][] = [
  [/^bodies: found \[\]/, "Place a vehicle to begin."],
  [/outside every hole$/, "Lies in an obstacle, or outside the boundary."],
  [/on a wall; expected/, "Lies on a wall."],
  [/expected a point within the size/, "Reaches past the edge of the scene."],
  [/twice in a row/, "Has two corners on one spot."],
  [/encloses no area/, "Encloses nothing, or crosses itself."],
  [/: (touches or crosses|lies inside|lies outside) (.*) at \[/, "$1 $2."],
  [/^refineries: found none/, "Tanks need a refinery. Place one, or turn Tanks off."],
  [/^tethers: no vehicle/, "No vehicle can tow. With Tether, click one and then a rock."],
  [/^cargo: vehicles have no/, "Vehicles have nothing to unload. Turn Tanks on."],
  [/^task: vehicles head/, "Vehicles head for gates and pickups first. Make the task Harvest."],
  [/^(?:bodies|bases|gates|pickups): (there is no .*)/, "$1."],
];

function plainWords(problem: Problem): string | undefined {
  for (const [pattern, text] of PLAIN_WORDS) {
    const match = pattern.exec(String(problem));
    if (match) return match[0].replace(pattern, text);
  }
  return undefined;
}

/** The points of one wall that share a fault get one remark. Past `limit`, none are made. */
export function remarksOn(source: Json, problems: readonly Problem[], limit: number): Remark[] {
  const names = new Map(shapesOf(planOf(source)).map(({ id, name }) => [id, name]));
  const named = (text: string) =>
    text
      .replace(/\b\w+\[\d+\]/g, (id) => names.get(id) ?? id)
      .replace(/crosses boundary/, "crosses the boundary");
  const remarks = new Map<string, Remark>();
  for (const problem of problems) {
    if (remarks.size === limit) break;
    const id = idAt(problem.path);
    const shape = names.has(shapeIdOf(id)) ? shapeIdOf(id) : undefined;
    const plain = plainWords(problem);
    const fields = plain ? [] : shape ? groupsOf(source, id) : sceneGroups(source);
    const field = fields
      .flatMap((group) => group.properties)
      .find(({ key }) => key === problem.path);
    const needsJson = !plain && !field && shape !== problem.path;
    const part = needsJson ? problem.path.slice(shape?.length).replace(/^\./, "") : field?.title;
    const subject = [shape && names.get(shape), part].filter(Boolean).join(", ");
    const text = sentence(named(plain ?? problem.message).replace(/\.$/, ""));
    if (!remarks.has(subject + text))
      remarks.set(subject + text, { problem, shape, subject, text, needsJson });
  }
  return [...remarks.values()];
}

/** For a problem that is shown beside the JSON, where its path is its name. */
export function asWritten(problem: Problem): Remark {
  return { problem, subject: problem.path, text: problem.message, needsJson: true };
}

/** What a scene lacks that has nothing to do yet. */
export function nextStep(source: Json): string | undefined {
  const layout = layoutOf(source);
  const { bases, refineries, evaluation, extensions } = layout.scene;
  if (activityOf(layout) || evaluation || extensions.length > 0) return undefined;
  if (layout.resolved.some(({ cargo }) => cargo)) return "Place a base for the rock.";
  if (bases.length > 0) return "Place a rock to deliver.";
  if (refineries.length > 0) return "Place pickups to bring to the refinery.";
  return "For a task, place gates, pickups, or a rock and a base.";
}

export const ROAD_FAULTS: Record<RoadFault["cause"], { label: string; advice: string }> = {
  tight: {
    label: "Too tight a corner",
    advice: "Drag its neighbours away from it, or choose a narrower road.",
  },
  outside: {
    label: "The road runs off the edge",
    advice: "Drag the corners there inwards, or choose a narrower road.",
  },
  crossing: {
    label: "The road runs into itself",
    advice: "Drag the corners there apart, or choose a narrower road.",
  },
};
