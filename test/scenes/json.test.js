import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readJson, WorldforkError } from "worldfork";
import { errorOf } from "../support/errors.js";

const VALUE = { name: "Café", size: [64, 44.5], bodies: [{ cargo: true, mass: null }] };
const CLEAN = JSON.stringify(VALUE, null, 2);
const MIB = 1024 * 1024;

describe("readJson", () => {
  test.each([
    ["UTF-8", Buffer.from(CLEAN)],
    ["UTF-8 with a mark", Buffer.from(`\uFEFF${CLEAN}`)],
    ["text with a mark", `\uFEFF${CLEAN}`],
    ["UTF-16 LE", Buffer.from(`\uFEFF${CLEAN}`, "utf16le")],
    ["UTF-16 BE", Buffer.from(`\uFEFF${CLEAN}`, "utf16le").swap16()],
    ["UTF-16 LE with no mark", Buffer.from(CLEAN, "utf16le")],
    ["UTF-16 BE with no mark", Buffer.from(CLEAN, "utf16le").swap16()],
    ["Windows-1252", Buffer.from(CLEAN, "latin1")],
    ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
    ["comments", `// mine\n${CLEAN.replace("[", "[ /* w, h */")}`],
    ["trailing commas", CLEAN.replace("44.5", "44.5,").replace("null", "null,")],
  ])("reads %s like the clean file", (_, input) => {
    expect(readJson(input).value).toEqual(VALUE);
  });

  test("agrees with JSON.parse on any JSON", () => {
    const property = fc.property(fc.json({ maxDepth: 6, stringUnit: "binary" }), (text) => {
      expect(JSON.stringify(readJson(Buffer.from(text)).value)).toBe(
        JSON.stringify(JSON.parse(text)),
      );
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test("reads or cleanly refuses a file with any piece replaced", () => {
    const place = fc.nat(CLEAN.length);
    const property = fc.property(place, fc.nat(5), fc.string({ maxLength: 3 }), (at, cut, text) => {
      try {
        readJson(CLEAN.slice(0, at) + text + CLEAN.slice(at + cut)).locate("bodies[0].mass");
      } catch (error) {
        expect(error).toBeInstanceOf(WorldforkError);
      }
    });
    fc.assert(property, { seed: 2, numRuns: 2000 });
  });

  test.each([
    ['{\n  "a": 1\n  "b": 2\n}', "line 3, column 3: expected a comma"],
    ['{"mass": 1,5}', "decimal comma"],
    ['{"a": [1, 2', 'expected a closing "]"'],
    ["{'a': 1}", "double quotes"],
    ['{"a": NaN}', '(at "NaN")'],
    ['{"a": 1} {}', "expected the end of the file"],
    [" \n", "the file is empty"],
  ])("names the cause in %j", (text, cause) => {
    const error = errorOf(() => readJson(text));
    expect(error.code).toBe("INVALID_FILE");
    expect(error.message).toContain(cause);
  });

  test("names every duplicate key with its place", () => {
    const { problems } = errorOf(() => readJson('{"a": [{"m": 1,\n "m": 2}],\n"a": 3}'));
    expect(problems.map(String)).toEqual([
      "a[0].m: line 2, column 2: duplicate key; keep one",
      "a: line 3, column 1: duplicate key; keep one",
    ]);
  });

  test("locates a path, or else its nearest parent", () => {
    const { locate } = readJson('{\r\n "a": [1,\r\n  {"my \\"kart\\"": {"x": 2}}]}');
    expect(locate("")).toEqual({ line: 1, column: 1 });
    expect(locate("a[0]")).toEqual({ line: 2, column: 8 });
    expect(locate('a[1]["my \\"kart\\""].x')).toEqual({ line: 3, column: 20 });
    expect(locate("a[1].missing")).toEqual({ line: 3, column: 3 });
  });

  test("locates what follows a list or an object", () => {
    const { locate } = readJson('{"a": [[1], {}],\n"b": {"c": {}, "d": [[], 2]}}');
    expect(locate("a[1]")).toEqual({ line: 1, column: 13 });
    expect(locate("b.d[1]")).toEqual({ line: 2, column: 26 });
  });

  test("keeps __proto__ as a plain key", () => {
    const { value } = readJson('{"__proto__": {"mass": 2}}');
    expect(Object.keys(value)).toEqual(["__proto__"]);
    expect(value.mass).toBeUndefined();
  });

  test("takes 64 levels and 8 MiB, and no more", { tags: "slow" }, () => {
    const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
    expect(readJson(nested(64)).value).toHaveLength(1);
    for (const depth of [65, 1e6]) expect(() => readJson(nested(depth))).toThrow("64 levels");
    expect(readJson("1".padEnd(8 * MIB)).value).toBe(1);
    expect(errorOf(() => readJson("1".padEnd(8 * MIB + 1))).code).toBe("LIMIT_EXCEEDED");
    expect(errorOf(() => readJson(`"${"é".repeat(4 * MIB)}"`)).code).toBe("LIMIT_EXCEEDED");
  });
});
