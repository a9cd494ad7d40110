import { CircleGeometry, Group, InstancedMesh, Matrix4 } from "three";
import type { ArenaInspection, ArenaScene } from "worldfork";
import type { ContentFactory } from "../stage/content.js";
import { frameArena } from "./framing.js";

export const createArenaContent: ContentFactory = (anyScene, theme, materials) => {
  const { spec } = anyScene as ArenaScene;
  const discs = new InstancedMesh(
    new CircleGeometry(),
    materials.plain(theme.finishes.shell),
    spec.bodies.length,
  );
  discs.frustumCulled = false;
  discs.count = 0;
  const matrix = new Matrix4();
  return {
    root: new Group().add(discs),
    framing: frameArena(spec),
    lead: spec.vehicles[0]?.body ?? 0,
    update({ world }, { lines, marks }) {
      const { bodies } = world as ArenaInspection;
      lines.pen(theme.accent, 2);
      for (const ring of [spec.boundary, ...spec.holes]) {
        for (const [i, from] of ring.entries()) {
          lines.segment(...from, 0, ...ring[(i + 1) % ring.length], 0);
        }
      }
      for (const { position, radius } of [...spec.gates, ...spec.bases, ...spec.refineries]) {
        marks.disc(...position, 0, radius, theme.accent, 0.4).ring(0.1);
      }
      for (const [i, { x, y }] of bodies.entries()) {
        const { radius } = spec.bodies[i];
        discs.setMatrixAt(i, matrix.makeScale(radius, radius, 1).setPosition(x, y, 0));
      }
      discs.count = bodies.length;
      discs.instanceMatrix.needsUpdate = true;
    },
    locate(world, body, centre) {
      const { x, y } = (world as ArenaInspection).bodies[body];
      centre.set(x, y, 0);
      return spec.bodies[body].radius;
    },
    legend: () => [],
    readings: () => [],
  };
};
