/** The little of WebAssembly's binary format that traced code needs. */
import type { Arithmetic } from "./graph.js";

/** LEB128: seven bits to a byte. A signed number must leave its last byte's top bit clear. */
export function leb(value: number, isSigned = false): number[] {
  const last = value < (isSigned ? 64 : 128);
  return last ? [value] : [128 | (value & 127), ...leb(value >>> 7, isSigned)];
}

const simd = (code: number): number[] => [0xfd, ...leb(code)];
export const integer = (value: number): number[] => [0x41, ...leb(value, true)];
export const filled = (byte: number): number[] => [...simd(0x0c), ...Array(16).fill(byte)];

export const [LOCAL_GET, LOCAL_SET, LOCAL_TEE] = [0x20, 0x21, 0x22];
export const [LOOP, IF, END, BR_IF, CALL, VOID] = [0x03, 0x04, 0x0b, 0x0d, 0x10, 0x40];
export const [I32_NE, I32_ADD] = [0x47, 0x6a];
export const [I32, V128] = [0x7f, 0x7b];
export const ANY_TRUE = simd(0x53);

/** Each is followed by an offset. The last byte is the logarithm of the alignment. */
export const LOADS = {
  float: [...simd(0x00), 4],
  mask: [...simd(0x00), 4],
  scalar: [...simd(0x09), 2],
  pointer: [0x28, 2],
};
export const STORES = { vector: [...simd(0x0b), 4], pointer: [0x36, 2] };

export const INSTRUCTIONS: Record<Arithmetic, number[]> = {
  add: simd(0xe4),
  sub: simd(0xe5),
  mul: simd(0xe6),
  div: simd(0xe7),
  neg: simd(0xe1),
  abs: simd(0xe0),
  sqrt: simd(0xe3),
  floor: simd(0x68),
  round: simd(0x6a),
  min: simd(0xea),
  max: simd(0xeb),
  strictMin: simd(0xe8),
  strictMax: simd(0xe9),
  // A whole number goes into the exponent's bits, and comes out of them.
  powerOfTwo: [...simd(0xf8), ...integer(23), ...simd(0xab)],
  exponent: [...integer(23), ...simd(0xad), ...simd(0xfa)],
  less: simd(0x43),
  atMost: simd(0x45),
  equal: simd(0x41),
  not: simd(0x4d),
  and: simd(0x4e),
  andNot: simd(0x4f),
  or: simd(0x50),
  select: simd(0x52),
};

const sized = (bytes: readonly number[]): number[] => leb(bytes.length).concat(bytes);
const vector = (items: readonly number[][]): number[] => leb(items.length).concat(...items);
const name = (text: string): number[] => sized([...new TextEncoder().encode(text)]);

/**
 * Every function takes the address of a workspace, and returns nothing. The first ones are exported.
 * The memory is imported as `env.memory`, and must be a shared one of at most 2 GiB.
 */
export function encodeModule(
  exports: readonly string[],
  bodies: readonly number[][],
): Uint8Array<ArrayBuffer> {
  const section = (id: number, items: readonly number[][]) => [id].concat(sized(vector(items)));
  return Uint8Array.from(
    [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0].concat(
      section(1, [[0x60, 1, I32, 0]]),
      section(2, [[...name("env"), ...name("memory"), 2, 3, 1, ...leb(32768)]]),
      section(
        3,
        bodies.map(() => [0]),
      ),
      section(
        7,
        exports.map((text, index) => [...name(text), 0, ...leb(index)]),
      ),
      section(10, bodies.map(sized)),
    ),
  );
}
