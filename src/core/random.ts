import { mix32 } from "./hash.js";
import { exp, log } from "./math.js";

/** Four unsigned 32-bit words, not all zero. */
export type RandomState = readonly [number, number, number, number];

// The ziggurat (Marsaglia and Tsang, 2000) covers f(x) = exp(−x²/2) with strips of equal area.
const STRIPS = 128;
const STRIP_AREA = 9.91256303526217e-3;
/** Where the lowest strip gives way to the tail. */
const TAIL_START = 3.442619855899;

const density = (x: number): number => exp(-0.5 * x * x);

/** Half-widths of the strips from the bottom up, and 0 for the peak. */
function stripWidths(): Float64Array {
  const widths = new Float64Array(STRIPS + 1);
  widths[0] = STRIP_AREA / density(TAIL_START);
  widths[1] = TAIL_START;
  for (let i = 1; i < STRIPS - 1; i++) {
    widths[i + 1] = Math.sqrt(-2 * log(STRIP_AREA / widths[i] + density(widths[i])));
  }
  return widths;
}

const WIDTHS = stripWidths();
const HEIGHTS = WIDTHS.map(density);

const rotate = (word: number, bits: number): number => (word << bits) | (word >>> (32 - bits));

/**
 * Seeded random numbers that are the same on every platform: xoshiro128** (Blackman and Vigna,
 * 2021). Stored runs depend on these sequences, so they must never change.
 */
export class Random {
  private readonly words = new Int32Array(4);

  /** Seeds count modulo 2³². Neighbouring seeds give unrelated sequences. */
  constructor(seed: number) {
    // mix32 is a bijection, so the four words differ and cannot all be zero.
    for (let i = 0; i < 4; i++) this.words[i] = mix32(mix32(seed) + Math.imul(i + 1, 0x9e3779b9));
  }

  /** Everything that decides the numbers to come. */
  get state(): RandomState {
    const [a, b, c, d] = this.words;
    return [a >>> 0, b >>> 0, c >>> 0, d >>> 0];
  }

  set state(state: RandomState) {
    this.words.set(state);
  }

  /** In [0, 1). */
  uniform(): number {
    return (this.next() >>> 0) / 0x100000000;
  }

  /** A whole number from 0 to `count − 1`. */
  integer(count: number): number {
    return Math.floor(this.uniform() * count);
  }

  /** Mean 0, standard deviation 1. */
  normal(): number {
    // One word gives the strip (7 bits) and a signed place along it (25 bits).
    const word = this.next();
    const strip = word & (STRIPS - 1);
    const x = (((word >> 7) + 0.5) / 0x1000000) * WIDTHS[strip];
    return Math.abs(x) < WIDTHS[strip + 1] ? x : this.normalAtEdge(strip, x);
  }

  /** The 3% of draws that fall where a strip sticks out beyond the one above it. */
  private normalAtEdge(strip: number, x: number): number {
    if (strip > 0) {
      const y = HEIGHTS[strip] + this.uniform() * (HEIGHTS[strip + 1] - HEIGHTS[strip]);
      return y < density(x) ? x : this.normal();
    }
    for (;;) {
      const beyond = -log(1 - this.uniform()) / TAIL_START;
      if (-2 * log(1 - this.uniform()) > beyond * beyond)
        return Math.sign(x) * (TAIL_START + beyond);
    }
  }

  /** 32 random bits, as a signed integer. */
  private next(): number {
    const words = this.words;
    const a = words[0];
    const b = words[1];
    const c = words[2] ^ a;
    const d = words[3] ^ b;
    words[0] = a ^ d;
    words[1] = b ^ c;
    words[2] = c ^ (b << 9);
    words[3] = rotate(d, 11);
    return Math.imul(rotate(Math.imul(b, 5), 7), 9);
  }
}
