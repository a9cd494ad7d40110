/** The values that a word of a row may hold. */
export type Range = readonly [low: number, high: number];

export const WORD: Range = [-0x80000000, 0x7fffffff];
export const COUNT: Range = [0, 0x7fffffff];
export const within = (limit: number): Range => [-limit, limit];
