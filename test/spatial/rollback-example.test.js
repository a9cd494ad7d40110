import { expect, test } from "vitest";
import { Game, playMatch, scriptedInputs } from "../../examples/rollback.js";
import { emptyWorld } from "./support.js";

const newGame = async () => new Game(await emptyWorld());

test("peers that roll back end as a game that never did, and hear of each thing once", async () => {
  const inputs = scriptedInputs(90, 1);
  const straight = await newGame();
  const news = inputs.flatMap((frame) => straight.step(frame));
  expect(news.map(({ type }) => type)).toContain("hit");
  for (const peer of playMatch([await newGame(), await newGame()], inputs, 2)) {
    expect(peer.stats.rollbacks).toBeGreaterThan(3);
    expect(peer.stats.missedShots).toBeGreaterThan(1);
    expect(peer.stats.hashesCompared).toBe(90);
    expect(peer.desync).toBeUndefined();
    expect(peer.game.hash()).toBe(straight.hash());
    expect(peer.news).toEqual(news);
  }
});

test("both peers name the frame in which one of them nudged a crate", async () => {
  const games = [await newGame(), await newGame()];
  const { world } = games[1];
  const step = games[1].step.bind(games[1]);
  games[1].step = (inputs) => {
    if (world.frame === 10) world.bodies.applyImpulse(world.bodies.all()[1], [0.001, 0, 0]);
    return step(inputs);
  };
  const peers = playMatch(games, scriptedInputs(20, 1), 2);
  expect(peers.map(({ desync }) => desync)).toEqual([10, 10]);
});
