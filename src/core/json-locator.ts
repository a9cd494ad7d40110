/** Finds where a path is written in valid JSON. It indexes only what a path passes through. */
import { createScanner, visit } from "jsonc-parser";
import { lastAtMost } from "./numbers.js";
import { parsePath } from "./problems.js";

/** Both count from 1. */
export interface TextPosition {
  readonly line: number;
  readonly column: number;
}

/** Offsets in the text: of a member's key, if it has one, and of its value. */
interface Member {
  readonly start: number;
  readonly value: number;
}

function membersAt(text: string, parent: number): Map<string | number, Member> {
  const members = new Map<string | number, Member>();
  let key: { name: string; offset: number } | undefined;
  /** Returns whether to look inside the value, which holds for the parent alone. */
  const onValue = (offset: number): boolean => {
    if (offset === 0) return true;
    const start = parent + (key?.offset ?? offset);
    members.set(key?.name ?? members.size, { start, value: parent + offset });
    return false;
  };
  visit(
    text.slice(parent),
    {
      onObjectBegin: onValue,
      onArrayBegin: onValue,
      // Only where these exist does the parser notice that a skipped value has ended.
      onObjectEnd() {},
      onArrayEnd() {},
      onLiteralValue: (_value, offset) => void onValue(offset),
      onObjectProperty(name, offset) {
        key = { name, offset };
      },
    },
    { allowTrailingComma: true },
  );
  return members;
}

export function createLocator(text: string): (path: string) => TextPosition {
  const indexed = new Map<number, Map<string | number, Member>>();
  const scanner = createScanner(text, true);
  scanner.scan();
  const root = scanner.getTokenOffset();
  let lineStarts: number[] | undefined;
  return (path) => {
    let found: Member = { start: root, value: root };
    for (const step of parsePath(path)) {
      const members = indexed.get(found.value) ?? membersAt(text, found.value);
      indexed.set(found.value, members);
      const member = members.get(step);
      if (!member) break;
      found = member;
    }
    lineStarts ??= [
      0,
      ...Array.from(text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length),
    ];
    const line = lastAtMost(lineStarts, found.start, (start) => start);
    return { line: line + 1, column: found.start - lineStarts[line] + 1 };
  };
}
