/** Words and paths for findings about users' data. */
import { type ErrorCode, type Problem, WorldforkError } from "./errors.js";

export type Path = readonly (string | number)[];

/** Of each severity. A file with more has one mistake many times over. */
export const MAX_PROBLEMS = 1000;
const MAX_LISTED = 50;
const MAX_QUOTED = 100;

/** Text in quotes, with control characters escaped so that a terminal shows them as text. */
function escaped(text: string): string {
  return JSON.stringify(text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}…` : text).replace(
    /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** A short account of any value, for "found …". */
export function show(value: unknown): string {
  if (value === undefined) return "nothing";
  if (typeof value === "string") return escaped(value);
  if (Array.isArray(value)) {
    const short = value.length <= 4 && value.every((item) => typeof item === "number");
    return short ? `[${value.join(", ")}]` : `a list of ${value.length}`;
  }
  if (typeof value === "function") return "a function";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

/** `bodies[2].mass`. A key that is not a plain word goes in brackets: `agent_types["my kart"]`. */
export function formatPath(path: Path): string {
  const steps = path.map((step, index) => {
    if (typeof step === "number") return `[${step}]`;
    if (step.length > MAX_QUOTED || !/^[A-Za-z_$][\w$]*$/.test(step)) return `[${escaped(step)}]`;
    return index === 0 ? step : `.${step}`;
  });
  return steps.join("");
}

export function parsePath(text: string): Path {
  const steps = text.matchAll(/\[(\d+|"(?:[^"\\]|\\.)*")\]|[\w$]+/g);
  return Array.from(steps, ([word, bracketed]) => (bracketed ? JSON.parse(bracketed) : word));
}

/** Edits that turn one word into another; swapping two neighbours counts as one. */
function editDistance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const replace = rows[i - 1][j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1);
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const swap = swapped ? rows[i - 2][j - 2] + 1 : replace;
      row.push(Math.min(rows[i - 1][j] + 1, row[j - 1] + 1, replace, swap));
    }
    rows.push(row);
  }
  return rows[a.length][b.length];
}

/** The name that is spelt most like `word`, if any differs in less than `share` of its letters. */
export function nearestName(
  word: string,
  names: Iterable<string>,
  share = Infinity,
): string | undefined {
  const fold = (text: string): string => text.slice(0, 32).toLowerCase();
  let nearest: string | undefined;
  let least = share;
  for (const name of names) {
    const [a, b] = [fold(word), fold(name)];
    // As a share of the longer word, or short names would win against everything.
    const distance = editDistance(a, b) / Math.max(a.length, b.length, 1);
    if (distance < least) [nearest, least] = [name, distance];
  }
  return nearest;
}

/** One error for all the problems of an input. `subject` opens the message: "The scene". */
export function problemsError(
  code: ErrorCode,
  subject: string,
  problems: readonly Problem[],
  hint?: string,
): WorldforkError {
  const { length } = problems;
  const lines = problems.slice(0, MAX_LISTED).map(String);
  if (length > MAX_LISTED) lines.push(`… and ${length - MAX_LISTED} more`);
  const count = `${length >= MAX_PROBLEMS ? "at least " : ""}${length}`;
  const message =
    length === 1
      ? `${subject} has an error: ${lines[0]}`
      : `${subject} has ${count} errors:\n  ${lines.join("\n  ")}`;
  return new WorldforkError(code, message, { path: problems[0]?.path, problems, hint });
}
