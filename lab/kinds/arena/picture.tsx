/** A preset as a small map, drawn from its JSON so that it needs no WebGL and is never out of date. */
import type { Ring, Vec, Zone } from "worldfork/arena";
import type { Json } from "../../state/fields.js";

interface Body {
  position: Vec;
  angle?: number;
  agent_type?: string;
  vertices?: Ring;
  radius?: number;
}

type Zones = Partial<Record<"gates" | "pickups" | "bases" | "refineries" | "gravity", Zone[]>>;

interface Preset extends Zones {
  size: Vec;
  boundary?: Ring;
  holes?: Ring[];
  bodies: Body[];
  agent_types?: Record<string, { visual?: { color?: string } }>;
  environment?: { centerline?: Ring };
}

const outline = (ring: Ring): string => `M${ring.join("L")}Z`;
/** A dart that points along +x. */
const VEHICLE = "M1.3,0L-0.9,0.85L-0.45,0L-0.9,-0.85Z";

function discs(zones: readonly Zone[] | undefined, color: string, fill: number, size?: number) {
  return zones?.map(({ position: [x, y], radius }) => (
    <circle
      key={`${x},${y}`}
      cx={x}
      cy={y}
      r={size ?? radius}
      fill={color}
      fill-opacity={fill}
      stroke={color}
    />
  ));
}

export function Picture({ source }: { source: Json }) {
  const scene = source as unknown as Preset;
  const [width, height] = scene.size;
  const corners: Ring = [[0, 0], [width, 0], scene.size, [0, height]];
  const walls = [scene.boundary ?? corners, ...(scene.holes ?? [])].map(outline).join("");
  const road = scene.environment?.centerline;
  // Marks keep one size on the card, however large the scene.
  const unit = Math.max(width / 1.5, height) / 100;
  const margin = 8 * unit;
  const box = [-margin, -height - margin, width + 2 * margin, height + 2 * margin];
  return (
    <svg viewBox={box.join(" ")} aria-hidden="true">
      <g transform="scale(1 -1)" stroke-width={0.7 * unit} stroke-linejoin="round">
        <path d={walls} fill={road ? "#2c3850" : "#1b2434"} fill-rule="evenodd" stroke="#7087b3" />
        {road ? (
          <path d={outline(road)} fill="none" stroke="#7087b3" stroke-dasharray={2.5 * unit} />
        ) : (
          <g opacity="0.6">{discs(scene.gates, "#f0b95a", 0.1)}</g>
        )}
        {discs([...(scene.bases ?? []), ...(scene.refineries ?? [])], "#5fd39a", 0.16)}
        <g opacity="0.5">{discs(scene.gravity, "#b18cff", 0.15, 9 * unit)}</g>
        {discs(scene.gravity, "#b18cff", 1, 2 * unit)}
        {discs(scene.pickups, "#6cc8f5", 1, unit)}
        {scene.bodies.map(({ position, angle = 0, agent_type, vertices, radius = 0.5 }) => {
          const place = `translate(${position}) rotate(${(angle * 180) / Math.PI})`;
          const color = agent_type && scene.agent_types?.[agent_type]?.visual?.color;
          return (
            <g key={place} transform={place} fill={color || "#b9a58c"}>
              {agent_type && <path d={VEHICLE} transform={`scale(${4.2 * unit})`} />}
              {!agent_type && vertices && <path d={outline(vertices)} transform="scale(1.4)" />}
              {!agent_type && !vertices && <circle r={1.4 * radius} />}
            </g>
          );
        })}
      </g>
    </svg>
  );
}
