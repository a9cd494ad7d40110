/** What the two formats of text have in common: a keyword and its numbers on each line. */
import { WorldforkError } from "../../core/errors.js";
import { decodeText } from "../../core/json.js";
import { show } from "../../core/problems.js";

export class Line {
  constructor(
    private readonly path: string,
    private readonly number: number,
    readonly keyword: string,
    readonly words: readonly string[],
  ) {}

  fault(message: string): WorldforkError {
    return new WorldforkError("INVALID_MESH", `${this.path}:${this.number}: ${message}.`);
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

/** Without comments. A line that ends in a backslash goes on in the next. */
export function* linesOf(bytes: Uint8Array, path: string): Generator<Line> {
  let carried = "";
  for (const [index, raw] of decodeText(bytes)
    .split(/\r\n?|\n/)
    .entries()) {
    const text = carried + raw.replace(/#.*/, "").trim();
    carried = /^[vf].*\\$/.test(text) ? `${text.slice(0, -1)} ` : "";
    const [keyword, ...words] = text.trim().split(/\s+/);
    if (!carried) yield new Line(path, index + 1, keyword.toLowerCase(), words);
  }
}
