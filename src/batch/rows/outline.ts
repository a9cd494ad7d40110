/** What a snapshot tells of its scene, so that another scene can adopt its world or say why not. */
import * as z from "zod";
import { checkSameStructure } from "../../core/snapshot-file.js";

export const outlineSchema = z.object({
  /** What both scenes must share, by a noun: `{ vehicle: ["kart on body 0"] }`. Files keep these texts. */
  parts: z.record(z.string(), z.array(z.string())),
  /** Those numbers of the scene that leave their mark on a state. */
  numbers: z.record(z.string(), z.array(z.number())).default({}),
});

export type Outline = z.output<typeof outlineSchema>;

/** Throws at the first difference. A sort of part that the snapshot does not list passes. */
export function checkSameParts(theirs: Outline["parts"], ours: Outline["parts"]): void {
  for (const [noun, parts] of Object.entries(ours)) {
    const others = theirs[noun] ?? parts;
    checkSameStructure(`the number of ${noun.replace(/y$/, "ie")}s`, others.length, parts.length);
    for (const [index, part] of parts.entries()) {
      checkSameStructure(`${noun} ${index}`, others[index], part);
    }
  }
}
