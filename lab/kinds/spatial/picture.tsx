/** A preset drawn from its JSON alone, so that the chooser loads no 3D code. */
import type { Json } from "../../state/fields.js";

type Numbers = readonly number[];

interface Placed {
  position?: Numbers;
  rotation?: Numbers;
  color?: string;
}

interface Solid extends Placed {
  shape: { size?: Numbers; radius?: number; height?: number; points?: Numbers[] };
}

interface Preset {
  bodies?: (Placed & { colliders?: Solid[] })[];
  ragdolls?: Placed[];
  characters?: Placed[];
  vehicles?: Placed[];
  destructibles?: Solid[];
  cloth?: (Placed & { shape: { size: Numbers; upright?: boolean } })[];
  ropes?: { start: Numbers; end: Numbers; sag?: number; color?: string }[];
  roads?: { points: Numbers[]; width: number; color?: string }[];
  camera?: { position: Numbers; target?: Numbers };
}

const SCENERY = "#46567a";
/** In metres. A character is a line with round ends. */
const FIGURE = "M0 .9V1.45M-.45 .95L0 1.42L.45 .95M-.25 0L0 .9L.25 0M0 1.68v.01";
const CHARACTER = "M0 -.6V.6";
const CAR = "M-2.1 -.3V.1L-1.2 .6H.3L1 .2L2.1 0V-.3zM-1.4 -.3v.01M1.3 -.3v.01";
/** In a square of side 1. */
const SHEET = "M-.5 .5q.25 .1 .5 0t.5 0v-1q-.25 -.1 -.5 0t-.5 0z";

function transformOf({
  position: [x, y] = [0, 0],
  rotation: [, , z, w] = [0, 0, 0, 1],
}: Placed): string {
  return `translate(${x} ${y}) rotate(${(Math.atan2(z, w) * 360) / Math.PI})`;
}

function outline(solid: Solid) {
  const { size, points, radius = 0, height = 2 * radius } = solid.shape;
  const placed = { transform: transformOf(solid), fill: solid.color };
  if (points) return <polygon {...placed} points={points.map(([x, y]) => `${x},${y}`).join(" ")} />;
  const [wide, high] = size ?? [2 * radius, height];
  const corner = solid.shape.height === undefined ? radius : 0;
  return <rect {...placed} x={-wide / 2} y={-high / 2} width={wide} height={high} rx={corner} />;
}

function sketch(things: Placed[] = [], path: string, width: number, isFilled = false) {
  return things.map((thing) => {
    const { color = "#e8edf5" } = thing;
    const transform = transformOf(thing);
    const fill = isFilled ? color : "none";
    return (
      <path
        key={transform}
        d={path}
        transform={transform}
        fill={fill}
        stroke={color}
        stroke-width={width}
      />
    );
  });
}

function SideView({ bodies = [], ropes = [], cloth = [], camera, ...rest }: Preset) {
  const [x, y, z] = camera?.target ?? [0, 0, 0];
  const [eyeX, eyeY, eyeZ] = camera?.position ?? [0, 0, 20];
  const height = 0.52 * Math.hypot(eyeX - x, eyeY - y, eyeZ - z);
  return (
    <svg
      viewBox={[x - 0.75 * height, -y - height / 2, 1.5 * height, height].join(" ")}
      aria-hidden="true"
    >
      <g transform="scale(1 -1)" stroke-linecap="round" stroke-linejoin="round">
        {bodies.map((body) => (
          <g key={transformOf(body)} transform={transformOf(body)} fill={body.color ?? SCENERY}>
            {body.colliders?.map(outline)}
          </g>
        ))}
        {rest.destructibles?.map(outline)}
        {cloth.map((sheet) => {
          const { size, upright } = sheet.shape;
          const transform = `${transformOf(sheet)} scale(${size[0]} ${upright ? size[1] : 0.15})`;
          return <path key={transform} d={SHEET} transform={transform} fill={sheet.color} />;
        })}
        {ropes.map(({ start, end, sag = 0, color = "#c9d1dc" }) => {
          const bend = `${(start[0] + end[0]) / 2} ${(start[1] + end[1]) / 2 - 2 * sag}`;
          const path = `M${start[0]} ${start[1]}Q${bend} ${end[0]} ${end[1]}`;
          return (
            <path key={path} d={path} fill="none" stroke={color} stroke-width={height / 120} />
          );
        })}
        {sketch(rest.ragdolls, FIGURE, 0.2)}
        {sketch(rest.characters, CHARACTER, 0.6)}
        {sketch(rest.vehicles, CAR, 0.4, true)}
      </g>
    </svg>
  );
}

function RoadMap({ roads = [], vehicles = [] }: Preset) {
  const corners = roads.flatMap(({ points }) => points);
  const reach = 1.25 * Math.max(...corners.flatMap(([x, , z]) => [Math.abs(x) / 1.5, Math.abs(z)]));
  return (
    <svg viewBox={[-1.5 * reach, -reach, 3 * reach, 2 * reach].join(" ")} aria-hidden="true">
      {roads.map(({ points, width, color = SCENERY }) => {
        const line = points.map(([x, , z]) => `${-x},${-z}`).join(" ");
        return (
          <polygon
            key={line}
            points={line}
            fill="none"
            stroke={color}
            stroke-width={width}
            stroke-linejoin="round"
          />
        );
      })}
      {vehicles.map(({ position: [x, , z] = [0, 0, 0], color }) => (
        <circle key={`${x} ${z}`} cx={-x} cy={-z} r={reach / 14} fill={color} />
      ))}
    </svg>
  );
}

export function Picture({ source }: { source: Json }) {
  const preset = source as Preset;
  return preset.roads ? <RoadMap {...preset} /> : <SideView {...preset} />;
}
