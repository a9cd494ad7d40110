/** A plugin with planners that are slow, or that fail in their second decision. */
const PIECE_MS = 10;
const PIECES = 100;

/** Puts this worker's clock forward, so that a piece takes its time on any machine. */
function spendPiece(piece) {
  if (!globalThis.pieces) {
    const now = performance.now.bind(performance);
    performance.now = () => now() + PIECE_MS * globalThis.pieces;
  }
  globalThis.pieces = (globalThis.pieces ?? 0) + 1;
  return piece === PIECES;
}

/** Blocks until the test answers. */
function waitForTest() {
  const request = new XMLHttpRequest();
  request.open("GET", "/gate", false);
  request.send();
}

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
    slow: planner((_, piece) => spendPiece(piece)),
    gated: planner((decision, piece) => {
      if (decision === 1 && piece === 3) waitForTest();
      return spendPiece(piece);
    }),
    throwing: planner((decision) => {
      if (decision === 2) throw new Error("out of ideas");
    }),
    stuck: planner((decision) => {
      while (decision === 2);
    }),
  },
};
