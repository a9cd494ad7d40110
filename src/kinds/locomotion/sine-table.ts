import { sin } from "../../core/math.js";

/** 65536·sin(i·π/2048), rounded: a quarter wave. The portable sine makes it the same everywhere. */
export const QUARTER_WAVE: readonly number[] = Array.from({ length: 1025 }, (_, i) =>
  Math.round(65536 * sin((i * Math.PI) / 2048)),
);
