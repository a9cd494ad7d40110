/**
 * A metric. It joins `inspect().metrics`, and so the summary of a run; a goal can name it.
 *
 *   worldfork run racing --seconds 3 --plugin examples/plugins/top-speed.js
 *
 * @type {import("worldfork").Plugin}
 */
export default {
  name: "top-speed",
  metrics: {
    topSpeed: ({ bodies }) => Math.sqrt(Math.max(...bodies.map(({ vx, vy }) => vx * vx + vy * vy))),
  },
};
