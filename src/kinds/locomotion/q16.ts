/** The Q16 arithmetic that compiles a scene and places a body. It matches kernels/locomotion. */
import { QUARTER_WAVE } from "./sine-table.js";

export const ONE = 65536;
export const PI = 205887;
const TWO_PI = 411774;
const STEPS = 4096;

/** The nearest Q16 number. Halves round away from zero, so that it is symmetric. */
export function toQ16(value: number): number {
  return (Math.sign(value) * Math.round(Math.abs(value) * ONE)) | 0;
}

export function fromDegrees(degrees: number): number {
  return ((degrees * PI) / 180) | 0;
}

export function toDegrees(radians: number): number {
  return (radians * 180 * ONE) / PI;
}

export function times(a: number, b: number): number {
  return ((a * b) / ONE) | 0;
}

/** From (−3π, 3π] into (−π, π]. */
export function wrap(angle: number): number {
  if (angle > PI) return angle - TWO_PI;
  return angle <= -PI ? angle + TWO_PI : angle;
}

/** The quarter wave unfolded to a turn and a quarter. */
export const WAVE = Int32Array.from({ length: 1.25 * STEPS + 1 }, (_, step) => {
  const inHalf = step % (STEPS / 2);
  const size = QUARTER_WAVE[Math.min(inHalf, STEPS / 2 - inHalf)];
  return step % STEPS < STEPS / 2 ? size : -size;
});

function waveAt(angle: number, shift: number): number {
  const phase = Math.trunc((Math.abs(angle) * STEPS * ONE) / TWO_PI);
  const step = (phase >> 16) + shift;
  return WAVE[step] + times(phase & 0xffff, WAVE[step + 1] - WAVE[step]);
}

/** From a link's centre to its near end. */
export function nearEnd(halfLength: number, angle: number): [x: number, y: number] {
  return [
    -Math.sign(angle) * times(halfLength, waveAt(angle, 0)),
    times(halfLength, waveAt(angle, STEPS / 4)),
  ];
}
