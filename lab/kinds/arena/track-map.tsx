/** A circuit as a small map, drawn from its JSON. */
import type { Ring, Vec } from "worldfork/arena";
import type { Json } from "../../state/fields.js";

const outline = (ring: Ring): string => `M${ring.join("L")}Z`;

export function TrackMap({ source }: { source: Json }) {
  const { size, boundary, holes } = source as { size: Vec; boundary: Ring; holes: Ring[] };
  const [width, height] = size;
  // The margin and the edge keep one size on the button, however large the circuit.
  const unit = Math.max(width / 1.5, height) / 100;
  const margin = 8 * unit;
  const box = [-margin, -height - margin, width + 2 * margin, height + 2 * margin];
  return (
    <svg viewBox={box.join(" ")} aria-hidden="true">
      <path
        d={[boundary, ...holes].map(outline).join("")}
        transform="scale(1 -1)"
        fill="#46567a"
        fill-rule="evenodd"
        stroke="#8fa4cc"
        stroke-width={unit}
        stroke-linejoin="round"
      />
    </svg>
  );
}
