/** A preset's bodies in mid-stride. */
import { type BodySpec, GAITS } from "worldfork/locomotion";
import { compileLocomotion, nearEnd, ONE, placeBody } from "#lab-support";
import type { Json } from "../../state/fields.js";

/** Metres from one body to the next. */
const SPACING = 1.55;

function Body({ body, x }: { body: BodySpec; x: number }) {
  const places = placeBody(body, (joint) => {
    const { swings, phase } = body.patterns[joint];
    const { trim, amplitude } = swings[GAITS.indexOf("walk")];
    return Math.round(trim + amplitude * Math.sin(2 * Math.PI * (0.7 + phase / 1e6)));
  });
  return (
    <g transform={`translate(${x}) scale(${1 / ONE})`}>
      {places.map(({ x, y, angle }, link) => {
        const { name, halfLength, radius } = body.links[link];
        const [dx, dy] = nearEnd(halfLength, angle);
        const path = `M${x + dx},${y + dy}L${x - dx},${y - dy}`;
        return (
          <path
            key={name}
            d={path}
            stroke={link ? "#b9c6e0" : "#4fc3ff"}
            stroke-width={2 * radius}
          />
        );
      })}
    </g>
  );
}

export function Picture({ source }: { source: Json }) {
  const { stages } = compileLocomotion({ ...source, drive: "gaits" }, []).spec;
  const width = SPACING * (stages.length - 1) + 1.2;
  return (
    <svg viewBox={`-0.6 -1.65 ${width} 1.9`} aria-hidden="true">
      <g transform="scale(1 -1)" stroke-linecap="round">
        <path d="M-9,-0.015H19" stroke="#7087b3" stroke-width="0.03" />
        {stages.map((body, index) => (
          <Body key={SPACING * index} body={body} x={SPACING * index} />
        ))}
      </g>
    </svg>
  );
}
