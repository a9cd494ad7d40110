/** A sketch for each preset. A true picture would need MuJoCo to place the model's bodies. */
import type { VNode } from "preact";
import type { Json } from "../../state/fields.js";

const SCENERY = "#46567a";
const SHELL = "#e8edf5";
const FAR = "#8794ad";
const PAINT = "#4fb3ff";
const TARGET = "#fbbf24";

const line = (path: string, color: string, width: number, dashes?: string) => (
  <path d={path} fill="none" stroke={color} stroke-width={width} stroke-dasharray={dashes} />
);
const dot = (x: number, y: number, radius: number, color: string) => (
  <circle cx={x} cy={y} r={radius} fill={color} />
);

const TEE = "M-20 -16h40v11h-14.5v29h-11v-29H-20z";

/** In a frame of 150 by 100, by a word of the preset's name. */
const SKETCHES: [RegExp, VNode][] = [
  [
    /pole/i,
    <>
      {line("M18 68H132", SCENERY, 3)}
      {line("M114 58A44 44 0 0 0 90 27", SCENERY, 1.5, "1 5")}
      <rect x="56" y="60" width="30" height="16" rx="3" fill={PAINT} />
      {line("M71 66L79 22", SHELL, 5)}
      {dot(71, 66, 2, SCENERY)}
    </>,
  ],
  [
    /acrobot/i,
    <>
      {line("M48 88H102M62 88L75 62L88 88", SCENERY, 3)}
      {line("M123 66A48 48 0 0 0 110 29", SCENERY, 1.5, "1 5")}
      {line("M75 62L71 38L90 22", SHELL, 5)}
      {dot(75, 62, 2, SCENERY)}
      {dot(71, 38, 5, PAINT)}
      {dot(75, 13, 4.5, TARGET)}
    </>,
  ],
  [
    /push/i,
    <>
      <g transform="translate(100 44)">{line(TEE, TARGET, 1.5, "3 3.5")}</g>
      <path d={TEE} transform="translate(60 52) rotate(-32)" fill={PAINT} />
      {dot(50, 68, 5.5, SHELL)}
    </>,
  ],
  [
    /quadruped/i,
    <>
      {line("M14 80H136", SCENERY, 3)}
      {line("M44 48L38 63L50 75M82 48L72 60L77 72", FAR, 5)}
      <rect x="33" y="37" width="60" height="16" rx="6" fill={PAINT} />
      {line("M42 48L30 60L33 75M84 48L80 64L93 75", SHELL, 5)}
      {dot(124, 48, 4.5, TARGET)}
    </>,
  ],
];

const ARM = (
  <>
    {line("M18 84H132", SCENERY, 3)}
    <rect x="78" y="50" width="11" height="34" rx="2" fill={SCENERY} />
    <rect x="30" y="73" width="24" height="10" rx="3" fill={PAINT} />
    {line("M42 72L55 33L94 25L109 47", SHELL, 7)}
    {dot(55, 33, 5.5, PAINT)}
    {dot(94, 25, 5, PAINT)}
    {dot(115, 62, 4.5, TARGET)}
  </>
);

export function Picture({ source }: { source: Json }) {
  const [, sketch = ARM] = SKETCHES.find(([word]) => word.test(String(source.name))) ?? [];
  return (
    <svg viewBox="0 0 150 100" stroke-linecap="round" stroke-linejoin="round" aria-hidden="true">
      {sketch}
    </svg>
  );
}
