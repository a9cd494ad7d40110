import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readOrder } from "worldfork";

const PREVIOUS = { gait: "bound", cadence: 11, power: 22, lean: 3, stride_bias: 4, phase_shift: 5 };

describe("an order is read", () => {
  test.each([
    [
      { gait: "run", cadence: 70 },
      { gait: "run", cadence: 70, power: 22, lean: 3, phase_shift: 0 },
      0,
    ],
    [{ gait: " Run " }, { gait: "run" }, 1],
    [{ gait: "gallop" }, { gait: "run" }, 0],
    [{ gait: "halt" }, { gait: "brake" }, 0],
    [{ gait: "moonwalk", power: 9 }, { gait: "bound", power: 9 }, 1],
    [{ cadence: 2.4 }, { cadence: 50 }, 1],
    [{ cadence: 0.5 }, { cadence: 0 }, 2],
    [{ cadence: 2 }, { cadence: 2 }, 0],
    [{ cadence: 62.5, lean: -12.5 }, { cadence: 63, lean: -13 }, 0],
    [{ power: 0.4 }, { power: 0 }, 0],
    [
      { lean: 0.5, stride_bias: -0.2, phase_shift: 0.1 },
      { lean: 25, stride_bias: -10, phase_shift: 5 },
      3,
    ],
    [{ power: 140, lean: -99 }, { power: 100, lean: -50 }, 2],
    [{ power: " 75 ", lean: true }, { power: 75, lean: 1 }, 0],
    [
      { power: "lots", cadence: "", lean: [1], stride_bias: 1 },
      { power: 22, cadence: 11, lean: 3 },
      3,
    ],
    [{ power: null, say: "Hi", colour: "red" }, { power: 22, gait: "bound" }, 0],
  ])("from %j", (reply, order, repaired) => {
    expect(readOrder(JSON.stringify(reply), PREVIOUS)).toMatchObject({ order, repaired });
    expect(readOrder(reply, PREVIOUS)).toMatchObject({ order, repaired });
  });

  test("with walk, 50 and 60 where there is no previous one", () => {
    expect(readOrder({ lean: 1 }).order).toMatchObject({ gait: "walk", cadence: 50, power: 60 });
  });

  test.each([
    'Sure!\n```json\n{"power": 7}\n```',
    'I use {braces} and { more: {"power": 7}',
    '{"notes": "a } and a \\" inside", "power": 7} {"power": 8}',
    '\ufeff{"power": 7}\r\n',
  ])("from the first object in %j", (reply) => {
    expect(readOrder(reply).order.power).toBe(7);
  });

  test("with its texts cleaned, and cut at whole code points", () => {
    const read = readOrder({ say: `{a}\u001b\n${"🐆".repeat(200)}`, notes: "é".repeat(400) });
    expect(read).toMatchObject({
      say: `a${"🐆".repeat(139)}`,
      notes: "é".repeat(320),
      repaired: 2,
    });
  });
});

test.each([
  ["no object", "run at 70"],
  ["an unfinished object", '{"gait": "run"'],
  ["notes alone", '{"notes": "thinking"}'],
  ["no usable field", '{"gait": "fly", "power": "all"}'],
  ["over 4096 bytes", `{"gait": "run"}${"é".repeat(2041)}`],
  ["a list", [{ gait: "run" }]],
])("a reply fails with %s", (_, reply) => {
  expect(readOrder(reply)).toBeUndefined();
});

test("whatever a reply holds, the order that comes of it needs no repair", () => {
  const value = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.double({ min: -200, max: 200 }));
  const keys = fc.constantFrom(...Object.keys(PREVIOUS), "say", "notes");
  const property = fc.property(fc.string(), fc.dictionary(keys, value), (prose, fields) => {
    const { order = PREVIOUS } = readOrder(prose + JSON.stringify(fields)) ?? {};
    expect(readOrder(order)).toMatchObject({ order, repaired: 0 });
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
