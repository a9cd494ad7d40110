import fc from "fast-check";
import { expect, test } from "vitest";
import { readBundle, writeBundle } from "#lib/core/bundle.js";

const { record } = fc.letrec((tie) => ({
  record: fc.dictionary(fc.constantFrom("a", "b", "0", "length"), tie("value"), {
    noNullPrototype: true,
  }),
  value: fc.oneof(
    { maxDepth: 3 },
    ...[fc.integer(), fc.string({ unit: "binary" }), fc.constant(null)],
    ...[fc.uint8Array(), fc.int16Array(), fc.float32Array(), fc.float64Array()],
    ...[fc.array(tie("value"), { maxLength: 3 }), tie("record")],
  ),
}));

test("a bundle gives back typed arrays at any depth of objects and lists", () => {
  const survives = (content) => expect(readBundle(writeBundle(content))).toEqual(content);
  fc.assert(
    fc.property(record, (content) => void survives(content)),
    { seed: 1 },
  );
});
