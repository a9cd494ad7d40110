/** A plugin with planners that are slow, or that fail in their second decision. */
const PIECE_MS = 10;
const PIECES = 100;

function planner(onAdvance) {
  return {
    create({ scene }) {
      const counts = { decision: 0, piece: 0 };
      return {
        begin: () => Object.assign(counts, { decision: counts.decision + 1, piece: 0 }),
        advance: () => onAdvance(counts.decision, ++counts.piece) ?? true,
        result: () => [{ action: scene.channels.map((_, i) => Number(i === 0)), frames: 6 }],
      };
    },
  };
}

export default {
  name: "troubles",
  planners: {
    slow: planner((_, piece) => {
      const channel = new BroadcastChannel("pieces");
      channel.postMessage(Date.now());
      channel.close();
      for (const end = performance.now() + PIECE_MS; performance.now() < end; );
      return piece === PIECES;
    }),
    throwing: planner((decision) => {
      if (decision === 2) throw new Error("out of ideas");
    }),
    stuck: planner((decision) => {
      while (decision === 2);
    }),
  },
};
