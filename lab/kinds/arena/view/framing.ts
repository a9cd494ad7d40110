import type { ArenaSpec } from "worldfork/arena";
import type { Framing } from "../../../render/framing.js";

/** In flight the plane stands upright, and is seen from its front. Otherwise it is the ground. */
export function frameArena({ boundary, flight, vehicles, bodies, tethers }: ArenaSpec): Framing {
  // What hangs from a vehicle stays in the picture with it.
  const reach = Math.max(0, ...tethers.map(({ restLength }) => restLength));
  const shared = {
    planar: true,
    outline: boundary.map(([x, y]) => [x, y, 0] as const),
    followSpan: 10 + 9 * (bodies[vehicles[0]?.body]?.radius ?? 1) + 1.5 * reach,
  };
  if (flight) {
    return {
      ...shared,
      up: "y",
      presets: [
        { id: "side", label: "Side", azimuth: 0, elevation: 0 },
        { id: "overhead", label: "Overhead", azimuth: 0, elevation: 42 },
      ],
      elevation: [-75, 75],
      azimuth: [-75, 75],
      sun: [-0.35, 0.55, 0.75],
    };
  }
  return {
    ...shared,
    up: "z",
    presets: [
      { id: "3d", label: "3D", azimuth: 0, elevation: 60 },
      { id: "2d", label: "2D", azimuth: 0, elevation: 90 },
    ],
    elevation: [8, 90],
  };
}
