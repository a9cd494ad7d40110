/** The scene under edit. It may be faulty in any way, down to its syntax. */
import { type LoadOptions, loadScene, readJson, WorldforkError } from "worldfork";
import { formatJson, messageOf, Problem } from "#lab-support";
import type { Json } from "../../../../state/fields.js";
import { asScene } from "../../../../state/scene-link.js";

export interface Draft {
  /** Missing while the text is not a JSON object. */
  readonly source?: Json;
  /** The text as it was typed or imported, with its comments. An edit of the plan drops it. */
  readonly typed?: string;
  /** Whether it is as it was opened, and so holds no work. */
  readonly isCopy?: boolean;
}

export interface Verdict {
  readonly errors: readonly Problem[];
  readonly warnings: readonly Problem[];
}

export const draftText = ({ source, typed }: Draft): string => typed ?? `${formatJson(source)}\n`;

export function draftOf(text: string): Draft {
  const typed = text.replace(/\r\n?/g, "\n");
  try {
    return { typed, source: asScene(readJson(typed).value) };
  } catch {
    return { typed };
  }
}

/** Loads the draft as a scene, and returns what that finds. */
export async function checkDraft(draft: Draft, options: LoadOptions = {}): Promise<Verdict> {
  try {
    const source = draft.source ?? asScene(readJson(draftText(draft)).value);
    return { errors: [], warnings: (await loadScene(source, options)).warnings };
  } catch (error) {
    const problems = error instanceof WorldforkError ? error.problems : [];
    const errors = problems.length > 0 ? problems : [new Problem("", messageOf(error))];
    return { errors, warnings: [] };
  }
}

export function nameOf(source: Json | undefined): string {
  const name = source?.name;
  return typeof name === "string" && name.trim() ? name : "Untitled scene";
}
