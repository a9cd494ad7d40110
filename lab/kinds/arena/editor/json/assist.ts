/** What the JSON view knows of scenes: what may be typed, and where a problem is written. */
import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import type { Text } from "@codemirror/state";
import { createScanner, type JSONScanner, parse } from "jsonc-parser";
import { type Kind, type Problem, sceneSchema } from "worldfork";
import { createLocator, kindOf } from "#lab-support";
import { type Schema, suggest } from "../model/completion.js";

const schemas = new Map<Kind, Promise<object>>();

/** The schema of the kind that the text names, even while its syntax is broken; or an empty one. */
async function schemaFor(text: string): Promise<Schema> {
  try {
    const kind = kindOf(parse(text));
    if (!schemas.has(kind)) schemas.set(kind, sceneSchema(kind));
    return (await schemas.get(kind)) as Schema;
  } catch {
    return {};
  }
}

export async function complete(context: CompletionContext): Promise<CompletionResult | null> {
  const { state, pos, explicit } = context;
  const { from, text: word } = context.matchBefore(/"?[\w$]*/) ?? { from: pos, text: "" };
  const before = state.sliceDoc(state.doc.lineAt(pos).from, from);
  const isInText = before.replace(/\\./g, "").split('"').length % 2 === 0;
  if (isInText || (!explicit && !/^["a-z]/i.test(word))) return null;
  const after = state.sliceDoc(pos, state.doc.lineAt(pos).to);
  const [rest] = (word.startsWith('"') ? /^[\w$]*"?/ : /^\w*/).exec(after) ?? [""];
  const hasColon = /^\s*:/.test(after.slice(rest.length));
  const [head, tail] = [state.sliceDoc(0, from), state.sliceDoc(pos + rest.length)];
  // A key that is half typed would swallow the next one, which may be `kind`.
  const schema = await schemaFor(head + tail);
  // An empty text in place of the word keeps the JSON around it readable.
  const options = suggest(schema, `${head}""${tail}`, from + 1).map(
    ({ isKey, ...option }): Completion => ({
      ...option,
      apply(view, _completion, start, end) {
        const insert = isKey && !hasColon ? `${option.label}: ` : option.label;
        const changes = { from: start, to: end + rest.length, insert };
        view.dispatch({ changes, selection: { anchor: start + insert.length } });
      },
    }),
  );
  return { from, options };
}

/** The word at a column of an expression, which is the scanner's token or the value of that key. */
function wordAt(column: number, text: string, scanner: JSONScanner) {
  if (/^\s*:/.test(text.slice(scanner.getPosition()))) {
    scanner.scan();
    scanner.scan();
  }
  const start = scanner.getTokenOffset() + 1;
  // An escape is several characters of the JSON, but one column of the expression.
  const letters = text.slice(start, scanner.getPosition()).match(/\\u.{4}|\\.|./g) ?? [];
  const [word] = /^(?:'[^']*'|\w+|.?)/.exec(letters.slice(column - 1).join("")) ?? [""];
  const from = start + letters.slice(0, column - 1).join("").length;
  return { from, to: from + word.length };
}

/** Returns a function from a problem to the token that it is about. */
export function createRangeFinder(doc: Text): (problem: Problem) => { from: number; to: number } {
  const text = doc.toString();
  const [locate, scanner] = [createLocator(text), createScanner(text, true)];
  return ({ path, message }) => {
    // Faulty syntax has no path, so its message says where it is.
    const [, line, column] = /^line (\d+), column (\d+)/.exec(message) ?? [];
    const place = line ? { line: Number(line), column: Number(column) } : locate(path);
    const from = Math.min(
      doc.length,
      doc.line(Math.min(place.line, doc.lines)).from + place.column - 1,
    );
    scanner.setPosition(from);
    scanner.scan();
    const [, inExpression] = /^at column (\d+)/.exec(message) ?? [];
    if (inExpression) return wordAt(Number(inExpression), text, scanner);
    return { from, to: scanner.getPosition() };
  };
}
