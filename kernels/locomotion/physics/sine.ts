import { both, mul, Q16, TWO_PI } from "./q16";

/** A full turn as a phase, which counts the table's 4096 steps in Q16. */
export const TURN = 1 << 28;

/** Sines over a turn and a quarter, so that a cosine is a sine 1024 steps on. */
@unmanaged
export class SineTable {
  length: i32;

  /** The sine at a phase from 0 to `TURN`, interpolated along a straight line. */
  at(phase: i32): i32 {
    const entry = changetype<usize>(this) + 4 * <usize>(phase >> 16);
    const before = load<i32>(entry, 4);
    return before + ((load<i32>(entry, 8) - before) * (phase & 0xffff)) / 0x10000;
  }

  /** The same for two phases, each moved on by `steps`. */
  atBoth(phases: Q16, steps: usize): Q16 {
    const whole = f64x2.trunc(phases * both(1.0 / 65536));
    // Above 2⁵², the low bits of a double are the whole number that was added to it.
    const indices = whole + both(4503599627370496.0);
    const table = changetype<usize>(this) + 4 + 4 * steps;
    const one = v128.load64_zero(table + 4 * <usize>i32x4.extract_lane(indices, 0));
    const other = v128.load64_zero(table + 4 * <usize>i32x4.extract_lane(indices, 2));
    const before = f64x2.convert_low_i32x4_s(v128.shuffle<i32>(one, other, 0, 4, 1, 5));
    const after = f64x2.convert_low_i32x4_s(v128.shuffle<i32>(one, other, 1, 5, 2, 6));
    return before + mul(phases * both(1.0 / 65536) - whole, after - before);
  }
}

/** The phase of |angle|. Leaving the sign out keeps sin(−a) = −sin(a) exact. */
export function phaseOf(angle: Q16): Q16 {
  return f64x2.trunc((f64x2.abs(angle) * both(TURN)) / both(TWO_PI));
}

export function sine(table: SineTable, angle: Q16, phase: Q16): Q16 {
  const value = table.atBoth(phase, 0);
  return v128.bitselect(-value, value, angle < both(0));
}

export function cosine(table: SineTable, phase: Q16): Q16 {
  return table.atBoth(phase, 1024);
}
