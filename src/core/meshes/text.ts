/** What the two formats of text have in common: a keyword and its numbers on each line. */
import { WorldforkError } from "../errors.js";
import { decodeText } from "../json.js";
import { show } from "../problems.js";

const MAX_LINE = 1_000_000;

export class Line {
  constructor(
    /** As `file:line`. Counting lines waits until a fault needs it. */
    private readonly place: () => string,
    readonly keyword: string,
    readonly words: readonly string[],
  ) {}

  fault(message: string): WorldforkError {
    return new WorldforkError("INVALID_MESH", `${this.place()}: ${message}.`);
  }

  /** The first `count` words. Those past `least` may be missing, and are 0 then. */
  numbers(count: number, least = count): number[] {
    return Array.from({ length: count }, (_, at) => {
      const word = this.words[at] ?? (at >= least ? "0" : undefined);
      if (Number.isFinite(Number(word))) return Number(word);
      const comma = /^[+-]?\d+,\d/.test(word) ? ", which has a decimal comma" : "";
      throw this.fault(
        `found ${show(word)}${comma}; expected ${count} numbers after "${this.keyword}"`,
      );
    });
  }
}

/** Without comments and empty lines. A line that ends in a backslash goes on in the next. */
export function* linesOf(bytes: Uint8Array, path: string): Generator<Line> {
  const all = decodeText(bytes);
  let carried = "";
  for (const { 0: raw, index } of all.matchAll(/[^\r\n]+/g)) {
    const place = () => `${path}:${lineAt(all, index)}`;
    if (carried.length + raw.length > MAX_LINE)
      throw new WorldforkError(
        "LIMIT_EXCEEDED",
        `${place()}: the line is longer than ${MAX_LINE} characters.`,
      );
    const text = carried + raw.replace(/#.*/, "").trim();
    carried = /^[vf].*\\$/.test(text) ? `${text.slice(0, -1)} ` : "";
    if (carried || !text) continue;
    const [keyword, ...words] = text.trim().split(/\s+/);
    yield new Line(place, keyword.toLowerCase(), words);
  }
}

function lineAt(text: string, index: number): number {
  let line = 1;
  for (let at = 0; at < index; at++) {
    if (text[at] === "\n" || (text[at] === "\r" && text[at + 1] !== "\n")) line++;
  }
  return line;
}
