import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as t from "#lib/kinds/robot/compiled/tracer/arithmetic.js";
import { assemble } from "#lib/kinds/robot/compiled/tracer/assemble.js";
import {
  cellAt,
  repeat,
  routine,
  shared,
  variable,
  when,
} from "#lib/kinds/robot/compiled/tracer/control.js";
import * as elementary from "#lib/kinds/robot/compiled/tracer/elementary.js";
import { TraceTooLarge } from "#lib/kinds/robot/compiled/tracer/graph.js";
import { List } from "#lib/kinds/robot/compiled/tracer/lists.js";
import { times } from "../support/numbers.js";

const [BASE, START] = [4096, 64];
const memory = new WebAssembly.Memory({ initial: 16, maximum: 16, shared: true });

const traced = (body, maxNodes) =>
  assemble(
    () => ({ run: () => cellAt(32).reset(body(cellAt(0).get(), cellAt(16).get())) }),
    START,
    maxNodes,
  );

const sizeOf = (body) => traced(body).wasm.length;

/** A function of two lists of four numbers, whose scratch starts as rubbish each time. */
function compile(body) {
  const { wasm, words, pointers, scratch } = traced(body);
  const { run } = new WebAssembly.Instance(new WebAssembly.Module(wasm), { env: { memory } })
    .exports;
  return (xs, ys = [0, 0, 0, 0]) => {
    const all = new Int32Array(memory.buffer, BASE + START, words.length + scratch / 4).fill(-1);
    all.set(words);
    for (const word of pointers) all[word] += BASE;
    const floats = new Float32Array(memory.buffer, BASE, 12);
    floats.set([...xs, ...ys]);
    run(BASE);
    return [...floats.subarray(8)];
  };
}

describe("code is not written for", () => {
  const plain = sizeOf((x, y) => t.mul(x, y));

  test("what is known", () => {
    const [zero, one] = [t.sub(t.mul(2, 3), 6), elementary.cos(0)];
    const body = (x, y) => t.add(t.mul(t.neg(x), t.mul(t.neg(y), one)), t.mul(t.sqrt(x), zero));
    expect(sizeOf(body)).toBe(plain);
    expect(compile(body)([1, 2, 3, 4], [5, 6, 7, -8])).toEqual([5, 12, 21, -32]);
  });

  test("what has been worked out before", () => {
    const once = (x, y) => t.square(t.mul(x, y));
    expect(sizeOf((x, y) => t.mul(t.mul(x, y), t.mul(y, x)))).toBe(sizeOf(once));
  });

  test("what nothing reads, even in a branch or a loop", () => {
    const body = (x, y) => {
      const unread = variable(elementary.exp(x));
      when(t.less(x, y), () => unread.set(y));
      List.of([1, 2]).map((item) => t.mul(item, x));
      return t.mul(x, y);
    };
    expect(sizeOf(body)).toBe(plain);
  });

  test("each of many like things", () => {
    const total = (count) => (x) => {
      const sum = variable(0);
      List.of(times(count, (i) => ({ factor: i + 2, x }))).forEach((item) => {
        sum.add(elementary.sin(t.mul(item.x, item.factor)));
      });
      return sum.get();
    };
    expect(sizeOf(total(200))).toBeLessThan(sizeOf(total(2)) + 20);
    const expected = times(200, (i) => Math.sin(0.01 * (i + 2))).reduce((a, b) => a + b);
    expect(compile(total(200))([0.01, 0, 0, 0])[0]).toBeCloseTo(expected, 3);
  });
});

test("random expressions of any length give the bits of single precision", () => {
  const OPERATIONS = [
    [t.add, (a, b) => a + b],
    [t.sub, (a, b) => a - b],
    [(a, b) => t.mul(t.clamp(a, -1.5, 1.5), b), (a, b) => Math.min(Math.max(a, -1.5), 1.5) * b],
    [(a, b) => t.div(a, t.add(t.abs(b), 1)), (a, b) => a / Math.fround(Math.abs(b) + 1)],
    [(a) => t.neg(t.sqrt(t.abs(a))), (a) => -Math.sqrt(Math.abs(a))],
    [(a, b) => t.select(t.not(t.less(a, b)), t.floor(a), b), (a, b) => (a < b ? b : Math.floor(a))],
  ];
  const step = fc.tuple(fc.nat(OPERATIONS.length - 1), fc.nat());
  const number = fc.integer({ min: -99, max: 99 }).map((n) => n / 32 + 0.015625);
  const lanes = fc.array(number, { minLength: 4, maxLength: 4 });
  const steps = fc.array(step, { maxLength: 600, size: "max" });
  const check = (steps, xs, ys) => {
    // Each step takes the last value and any earlier one, so values cross between functions.
    const evaluate = (side, round) => (x, y) => {
      const values = [x, y];
      for (const [operation, other] of steps) {
        const result = OPERATIONS[operation][side](
          values.at(-1),
          values[other % (values.length - 1)],
        );
        values.push(round(result));
      }
      return values.at(-1);
    };
    const expected = xs.map((x, i) => evaluate(1, Math.fround)(x, ys[i]) + 0);
    expect(compile(evaluate(0, (value) => value))(xs, ys)).toEqual(expected);
  };
  fc.assert(fc.property(steps, lanes, lanes, check), { seed: 1, numRuns: 25 });
});

test.each([
  ["sin", [-300, -3.1, 1e-9, 0.5, 1.57, 2, 40, Infinity]],
  ["cos", [-300, -3.1, 0, 0.5, 1.5, 2, 40, NaN]],
  ["exp", [-Infinity, -50, -1, 0, 0.3, 88, 89, NaN]],
  ["log", [-1, 0, 1e-30, 0.7, 1, 1.5, 3e38, Infinity]],
  ["atan2", [0, 1, -1, 3, -1e-3, 0, 2, -2], [0, 1, -1, 0, -5, -1, 1e4, 0.1]],
  ["pow", [2, -2, -2, 0, 0, 9, 0.5, -3], [10, 3, 0.5, 2, 0, 0.5, -2, 2]],
])("%s is within a few parts in a million", (name, xs, ys = xs) => {
  const run = compile({ ...elementary }[name]);
  const results = [0, 4].flatMap((at) => run(xs.slice(at, at + 4), ys.slice(at, at + 4)));
  for (const [i, result] of results.entries()) {
    const expected = Math.fround(Math[name](Math.fround(xs[i]), ys[i]));
    if (Number.isFinite(expected))
      expect(Math.abs(result - expected)).toBeLessThanOrEqual(3e-6 * Math.abs(expected));
    else expect(result).toBe(expected);
  }
});

describe("each lane goes its own way", () => {
  test("in branches, whatever the others make of its numbers", () => {
    const run = compile((x, y) => {
      const result = variable(1);
      when(t.less(0, x), () => {
        result.add(t.sqrt(x));
        when(t.less(y, 0), () => result.set(t.div(x, y)));
      });
      return result.get();
    });
    expect(run([4, -4, 4, -4], [0, 0, -8, -8])).toEqual([3, 1, -0.5, 1]);
    expect(run([-1, -1, -1, -1])).toEqual([1, 1, 1, 1]);
  });

  test("in loops, up to their limit", () => {
    const halvings = compile((x) => {
      const [rest, count] = [variable(x), variable(0)];
      repeat(10, () => {
        rest.set(t.mul(rest.get(), 0.5));
        count.add(1);
        return t.less(1, rest.get());
      });
      return count.get();
    });
    expect(halvings([0, 8, 100, 1e9])).toEqual([1, 3, 7, 10]);
  });

  test("in calls, whose results outlive the next", () => {
    const run = compile((x, y) => {
      const [argument, calls] = [variable(x), variable(0)];
      const squared = routine(() => {
        calls.add(1000);
        return t.square(argument.get());
      });
      const first = squared();
      argument.set(y);
      const second = squared();
      when(t.less(x, 2), squared);
      return t.sum([first, second, calls.get()]);
    });
    expect(run([1, 2, 3, 4], [5, 5, 5, 5])).toEqual([3026, 2029, 2034, 2041]);
  });

  test("in a function that is traced once, for known and unknown arguments", () => {
    let traces = 0;
    const run = compile((x, y) => {
      const sides = shared(({ width, height }) => {
        traces++;
        return [t.mul(width, height), t.sub(width, height)];
      });
      return t.sum([...sides({ width: x, height: y }), ...sides({ width: 10, height: x })]);
    });
    expect(run([1, 2, 3, 4], [5, 5, 0, -1])).toEqual([20, 35, 40, 47]);
    expect(traces).toBe(1);
  });

  test("in lists of several shapes, which keep what each item points at", () => {
    const run = compile((x, y) => {
      const cells = [variable(0), variable(0)];
      const items = [
        { from: 1, parts: [x], cell: cells[0] },
        { from: 2, parts: [y], cell: cells[1] },
        { from: 3, parts: [100], cell: cells[0] },
        { from: 0, parts: [x, y], cell: cells[1] },
      ];
      List.of(items)
        .filter(({ from }) => t.less(from, x))
        .flatMap(({ parts, cell }) => [
          [true, { cell, amount: t.sum(parts) }],
          [t.less(x, y), { cell, amount: 0.5 }],
        ])
        .forEach(({ cell, amount }) => {
          cell.add(amount);
        });
      return t.add(t.mul(cells[0].get(), 1000), cells[1].get());
    });
    expect(run([0, 1, 3, 4], [9, 9, 1, 9])).toEqual([0, 10.5, 3005, 105_023]);
  });
});

test("a value cannot leave the branch that made it, and a trace stops at its limit", () => {
  const leak = (x) => {
    let inner;
    when(t.less(0, x), () => (inner = t.sqrt(x)));
    return inner;
  };
  expect(() => traced(leak)).toThrow("outside the block");
  expect(() => traced(elementary.exp, 10)).toThrow(TraceTooLarge);
});
