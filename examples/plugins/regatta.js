/** Looks from a plugin: a model, an environment and a score readout. Try it on regatta.json. */
export default {
  name: "regatta",

  models: {
    /** Faces +x, with z up, for a body of radius 0.8. */
    boat(m) {
      const { paint, shell, trim } = m.finishes;
      const sail = { color: 0xf4efe2, glow: 0.2 };
      m.traits.paint = 0xff7a59;
      m.loft(paint, [
        [-0.9, 0.28, 0.05, 0.3],
        [0, 0.42, -0.1, 0.3],
        [1.1, 0.03, 0.2, 0.38],
      ]);
      m.box(m.style === "steampunk" ? trim : shell, [0.7, 0.4, 0.2], { at: [-0.3, 0, 0.35] }, 0.06);
      m.cylinder(trim, 0.03, 1.7, { at: [0.3, 0, 1.1] });
      m.part("sail", [{ motion: "steer", at: [0.3, 0, 0.55] }], () => {
        const corners = [
          [0, 0],
          [0, 1.35],
          [-1.1, 0],
        ];
        m.plate(sail, corners, 0.02, { turn: [1.3, 0, 0] });
      });
    },
  },

  environments: {
    /** Fills the built-in arena with water, on which each boat makes a ring. */
    lagoon(m, scene, builtIn) {
      const scenery = builtIn.arena(m, scene);
      const [width, height] = scene.spec.size;
      m.box({ color: 0x0f5a78 }, [width, height, 0.1], { at: [width / 2, height / 2, -0.05] });
      return {
        ...scenery,
        floor: undefined,
        update(world, { marks, time }) {
          const age = time % 1;
          for (const { x, y } of world.bodies) {
            marks.disc(x, y, 0.05, 1.4 + 1.5 * age, 0xffffff, 0.4 * (1 - age)).ring(0.08);
          }
        },
      };
    },
  },

  /** A scene's `presentation` can show any metric. */
  metrics: {
    knots: ({ bodies: [{ vx, vy }] }) => 1.944 * Math.sqrt(vx * vx + vy * vy),
  },
};
