/** A preset seen from the side, drawn from its JSON alone, so that the chooser loads no 3D code. */
import type { Json } from "../../state/fields.js";

type Numbers = readonly number[];

interface Placed {
  position?: Numbers;
  rotation?: Numbers;
  color?: string;
}

interface Solid extends Placed {
  shape: { size?: Numbers; radius?: number; height?: number };
}

interface Preset {
  bodies?: (Placed & { colliders?: Solid[] })[];
  ragdolls?: Placed[];
  ropes?: { start: Numbers; end: Numbers; sag?: number; color?: string }[];
  camera?: { position: Numbers; target?: Numbers };
}

const SCENERY = "#46567a";
const FIGURE = "M0 .9V1.45M-.45 .95L0 1.42L.45 .95M-.25 0L0 .9L.25 0M0 1.68v.01";

function transformOf({
  position: [x, y] = [0, 0],
  rotation: [, , z, w] = [0, 0, 0, 1],
}: Placed): string {
  return `translate(${x} ${y}) rotate(${(Math.atan2(z, w) * 360) / Math.PI})`;
}

function outline(solid: Solid) {
  const { size, radius = 0, height = 2 * radius } = solid.shape;
  const [wide, high] = size ?? [2 * radius, height];
  const corner = solid.shape.height === undefined ? radius : 0;
  return (
    <rect
      transform={transformOf(solid)}
      x={-wide / 2}
      y={-high / 2}
      width={wide}
      height={high}
      rx={corner}
    />
  );
}

export function Picture({ source }: { source: Json }) {
  const { bodies = [], ragdolls = [], ropes = [], camera } = source as Preset;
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
        {ropes.map(({ start, end, sag = 0, color = "#c9d1dc" }) => {
          const bend = `${(start[0] + end[0]) / 2} ${(start[1] + end[1]) / 2 - 2 * sag}`;
          const path = `M${start[0]} ${start[1]}Q${bend} ${end[0]} ${end[1]}`;
          return (
            <path
              key={`${start}`}
              d={path}
              fill="none"
              stroke={color}
              stroke-width={height / 120}
            />
          );
        })}
        {ragdolls.map((doll) => (
          <path
            key={transformOf(doll)}
            d={FIGURE}
            transform={transformOf(doll)}
            fill="none"
            stroke={doll.color ?? "#e8edf5"}
            stroke-width={0.2}
          />
        ))}
      </g>
    </svg>
  );
}
