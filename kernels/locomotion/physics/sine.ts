import { both, mul, Q16, TWO_PI } from "./q16";

/** Places on the wave count 4096 steps to a turn, each in 65536 parts. */
export const TURN = 1 << 28;

/** The committed quarter wave, which the host unfolds to a turn and a quarter. */
@unmanaged
export class SineTable {
  length: i32;

  /** The sine at a place from 0 to `TURN`, interpolated along a straight line. */
  at(place: i32): i32 {
    const entry = changetype<usize>(this) + 4 * <usize>(place >> 16);
    const before = load<i32>(entry, 4);
    return before + ((load<i32>(entry, 8) - before) * (place & 0xffff)) / 0x10000;
  }

  /** The same for two places, each moved on by so many steps. */
  atBoth(places: Q16, steps: usize): Q16 {
    const whole = f64x2.trunc(places * both(1.0 / 65536));
    // Above 2⁵², the low bits of a double are the whole number that was added to it.
    const indices = whole + both(4503599627370496.0);
    const table = changetype<usize>(this) + 4 + 4 * steps;
    const one = v128.load64_zero(table + 4 * <usize>i32x4.extract_lane(indices, 0));
    const other = v128.load64_zero(table + 4 * <usize>i32x4.extract_lane(indices, 2));
    const before = f64x2.convert_low_i32x4_s(v128.shuffle<i32>(one, other, 0, 4, 1, 5));
    const after = f64x2.convert_low_i32x4_s(v128.shuffle<i32>(one, other, 1, 5, 2, 6));
    return before + mul(places * both(1.0 / 65536) - whole, after - before);
  }
}

/** The place of |angle|. Working from the size alone keeps sin(−a) = −sin(a) exact. */
export function placeOf(angle: Q16): Q16 {
  return f64x2.trunc((f64x2.abs(angle) * both(TURN)) / both(TWO_PI));
}

export function sine(table: SineTable, angle: Q16, place: Q16): Q16 {
  const value = table.atBoth(place, 0);
  return v128.bitselect(-value, value, angle < both(0));
}

export function cosine(table: SineTable, place: Q16): Q16 {
  return table.atBoth(place, 1024);
}
