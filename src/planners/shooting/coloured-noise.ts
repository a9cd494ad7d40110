import { cos, pow, sin } from "../../core/math.js";
import type { Random } from "../../core/random.js";

/**
 * Gaussian series of variance 1 whose power falls as 1/f^β (Timmer and König, 1995): random
 * spectra, transformed at the next power of two and cropped. The constant term has the power of
 * the lowest frequency. One complex transform gives two independent series.
 */
export class ColouredNoise {
  private readonly real: Float64Array;
  private readonly imaginary: Float64Array;
  /** In bit-reversed order, which is how the transform wants its input. */
  private readonly amplitudes: Float64Array;
  private readonly cosines: Float64Array;
  private readonly sines: Float64Array;

  constructor(
    private readonly steps: number,
    beta: number,
  ) {
    const bits = 32 - Math.clz32(steps - 1);
    const size = 1 << bits;
    const powers = Float64Array.from({ length: size }, (_, index) => {
      let k = 0;
      for (let bit = 0; bit < bits; bit++) k = (k << 1) | ((index >> bit) & 1);
      return pow(Math.max(1, Math.min(k, size - k)), -beta);
    });
    const total = powers.reduce((sum, power) => sum + power);
    this.amplitudes = powers.map((power) => Math.sqrt(power / total));
    this.cosines = powers.map((_, k) => cos((2 * Math.PI * k) / size));
    this.sines = powers.map((_, k) => sin((2 * Math.PI * k) / size));
    this.real = new Float64Array(size);
    this.imaginary = new Float64Array(size);
  }

  /** Fills `out` ([step][channel]) with one series per channel. */
  fill(random: Random, out: Float32Array | Float64Array): void {
    const { real, imaginary, amplitudes, steps } = this;
    const channels = out.length / steps;
    for (let c = 0; c < channels; c += 2) {
      for (let k = 0; k < real.length; k++) {
        real[k] = amplitudes[k] * random.normal();
        imaginary[k] = amplitudes[k] * random.normal();
      }
      this.transform();
      for (let step = 0; step < steps; step++) {
        out[step * channels + c] = real[step];
        if (c + 1 < channels) out[step * channels + c + 1] = imaginary[step];
      }
    }
  }

  /** The radix-2 fast Fourier transform, in place. */
  private transform(): void {
    const { real, imaginary, cosines, sines } = this;
    const size = real.length;
    for (let half = 1, stride = size >> 1; half < size; half <<= 1, stride >>= 1) {
      for (let k = 0; k < half; k++) {
        const c = cosines[k * stride];
        const s = sines[k * stride];
        for (let a = k, b = k + half; b < size; a += 2 * half, b += 2 * half) {
          const x = c * real[b] - s * imaginary[b];
          const y = s * real[b] + c * imaginary[b];
          real[b] = real[a] - x;
          imaginary[b] = imaginary[a] - y;
          real[a] += x;
          imaginary[a] += y;
        }
      }
    }
  }
}

/** Gives a function that draws `length` numbers ([step][channel]) into one array. White noise needs no transform. */
export function createNoise(
  random: Random,
  steps: number,
  beta: number,
  length: number,
): () => Float64Array {
  const noise = new Float64Array(length);
  const coloured = beta > 0 && new ColouredNoise(steps, beta);
  return () => {
    if (coloured) coloured.fill(random, noise);
    else for (let i = 0; i < length; i++) noise[i] = random.normal();
    return noise;
  };
}
