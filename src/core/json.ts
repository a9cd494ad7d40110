/** Reads JSON as people save it: with comments, trailing commas, and in any common encoding. */
import { printParseErrorCode, visit } from "jsonc-parser";
import { usageError } from "./arguments.js";
import { WorldforkError } from "./errors.js";
import { createLocator, type TextPosition } from "./json-locator.js";
import { type Path, problemsError, show } from "./problems.js";
import { Findings, MAX_NESTING } from "./validate.js";

export type { TextPosition };

export const MAX_JSON_BYTES = 8 * 1024 * 1024;

export interface JsonDocument {
  readonly value: unknown;
  /** Where a `Problem`'s path is written; for a missing key, where its nearest parent is. */
  locate(path: string): TextPosition;
}

const OPTIONS = { allowTrailingComma: true };

const SYNTAX_ERRORS: Record<string, string> = {
  InvalidNumberFormat: "a number is malformed",
  PropertyNameExpected: "expected a key in double quotes",
  ValueExpected: "expected a value",
  ColonExpected: "expected a colon",
  CommaExpected: "expected a comma",
  CloseBraceExpected: 'expected a closing "}"',
  CloseBracketExpected: 'expected a closing "]"',
  EndOfFileExpected: "expected the end of the file",
  UnexpectedEndOfComment: "a comment is not closed",
  UnexpectedEndOfString: "a text has no closing quote",
  UnexpectedEndOfNumber: "a number is cut short",
  InvalidUnicode: "a \\u escape needs four hexadecimal digits",
  InvalidEscapeCharacter: "a backslash in a text must be doubled",
  InvalidCharacter: "a text holds a tab or another control character",
};

/** Throws INVALID_FILE for bad syntax or a duplicate key, and LIMIT_EXCEEDED past 8 MiB. */
export function readJson(input: Uint8Array | string): JsonDocument {
  const text = textOf(input);
  return { value: parse(text), locate: createLocator(text) };
}

/** The text that `readJson` reads, and that its positions count in. */
export function textOf(input: Uint8Array | string): string {
  return decode(input).replace(/^\uFEFF+/, "");
}

function decode(input: Uint8Array | string): string {
  if (typeof input !== "string" && !ArrayBuffer.isView(input)) {
    throw usageError(`Found ${show(input)}; expected text or bytes.`);
  }
  const worthEncoding = typeof input === "string" && input.length <= MAX_JSON_BYTES;
  const size = worthEncoding ? new TextEncoder().encode(input).length : input.length;
  if (size > MAX_JSON_BYTES) {
    throw new WorldforkError("LIMIT_EXCEEDED", "The JSON is larger than the limit of 8 MiB.");
  }
  return typeof input === "string" ? input : decodeText(input);
}

/** Text in any common encoding. It must start with an ASCII character or a byte order mark. */
export function decodeText(input: Uint8Array): string {
  // UTF-16 then shows by a zero byte even without its mark.
  const [first, second] = input;
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) {
    return new TextDecoder("utf-16le").decode(input);
  }
  if ((first === 0xfe && second === 0xff) || first === 0) {
    return new TextDecoder("utf-16be").decode(input);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(input);
  } catch {
    // What older Windows editors save.
    return new TextDecoder("windows-1252").decode(input);
  }
}

function explainSyntax(code: string, text: string, offset: number, length: number): string {
  if (text.trim() === "") return "the file is empty";
  if (/\d,\d$/.test(text.slice(Math.max(0, offset - 2), offset + 1))) {
    if (code === "PropertyNameExpected") return "a number has a decimal comma; write a point";
  }
  const token = length > 0 ? show(text.slice(offset, offset + length)) : "the end of the file";
  const cause = SYNTAX_ERRORS[code] ?? "expected JSON, with keys and text in double quotes";
  return `${cause} (at ${token})`;
}

function parse(text: string): unknown {
  const findings = new Findings();
  const at = (line: number, column: number) => `line ${line + 1}, column ${column + 1}`;
  const failure = () => problemsError("INVALID_FILE", "The JSON", findings.errors);
  const root: unknown[] = [];
  const open: (unknown[] | Record<string, unknown>)[] = [root];
  let key = "";

  const add = (value: unknown): void => {
    const parent = open[open.length - 1];
    if (Array.isArray(parent)) parent.push(value);
    else if (key !== "__proto__") parent[key] = value;
    // Assigning to a key named __proto__ would change the prototype instead.
    else
      Object.defineProperty(parent, key, {
        value,
        enumerable: true,
        writable: true,
        configurable: true,
      });
  };
  const begin = (container: (typeof open)[number], line: number, column: number): void => {
    if (open.length > MAX_NESTING) {
      findings.error([], `${at(line, column)}: nests deeper than ${MAX_NESTING} levels`);
      throw failure();
    }
    add(container);
    open.push(container);
  };

  visit(
    text,
    {
      onObjectBegin: (_offset, _length, line, column) => begin({}, line, column),
      onArrayBegin: (_offset, _length, line, column) => begin([], line, column),
      onObjectEnd: () => void open.pop(),
      onArrayEnd: () => void open.pop(),
      onLiteralValue: add,
      onObjectProperty(name, _offset, _length, line, column, parentPath: () => Path) {
        key = name;
        if (!Object.hasOwn(open[open.length - 1], name)) return;
        findings.error([...parentPath(), name], `${at(line, column)}: duplicate key; keep one`);
      },
      // What follows a syntax error is guesswork, so the first one ends the reading.
      onError(code, offset, length, line, column) {
        const cause = explainSyntax(printParseErrorCode(code), text, offset, length);
        findings.error([], `${at(line, column)}: ${cause}`);
        throw failure();
      },
    },
    OPTIONS,
  );
  if (findings.errors.length > 0) throw failure();
  return root[0];
}
