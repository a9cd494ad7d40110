/** Shows a group's worlds to the extensions of plugins, which read and write lanes of floats. */
import { callPlugins } from "../wide/group";
import { LANES } from "../wide/lanes";
import { Agent, Game, LinkView, laneOf, toFloat } from "./game";
import { FELL_LOW } from "./rows";

function show<T>(struct: T, offset: usize, agent: Agent, value: f32): void {
  store<f32>(laneOf(struct, offset, agent.lane), value);
}

function showWorld(game: Game, agent: Agent): void {
  for (let i = 0; i < game.maxLinks; i++) {
    const view = game.linkViews.at(i);
    const link = agent.stage.link(min(i, agent.body.links - 1));
    show(view, offsetof<LinkView>("x"), agent, toFloat(link.x));
    show(view, offsetof<LinkView>("y"), agent, toFloat(link.y));
    show(view, offsetof<LinkView>("vx"), agent, toFloat(link.vx));
    show(view, offsetof<LinkView>("vy"), agent, toFloat(link.vy));
    show(view, offsetof<LinkView>("angle"), agent, toFloat(link.angle));
    show(view, offsetof<LinkView>("omega"), agent, toFloat(link.omega));
  }
  let distance = 0;
  let score: f64 = 0;
  let falls = 0;
  for (let i = 0; i < game.stages.length; i++) {
    const stage = game.stageOf(agent.world, i);
    distance += stage.distance;
    score += <f64>stage.score;
    falls += <i32>(stage.outcome >= FELL_LOW);
  }
  show(game, offsetof<Game>("distance"), agent, toFloat(distance));
  show(game, offsetof<Game>("score"), agent, <f32>(score / 1e6));
  show(game, offsetof<Game>("falls"), agent, <f32>falls);
  store<i32>(laneOf(game, offsetof<Game>("frame"), agent.lane), agent.world.frame);
  store<i32>(laneOf(game, offsetof<Game>("terminal"), agent.lane), agent.world.terminal);
}

function pluginWord(game: Game, agent: Agent, index: i32): usize {
  return changetype<usize>(agent.world) + game.pluginOffset + 4 * index;
}

export function runPlugins(hook: i32, game: Game): void {
  for (let lane = 0; lane < LANES; lane++) {
    const agent = game.agents.at(lane);
    showWorld(game, agent);
    for (let i = 0; i < game.words.length; i++) {
      store<i32>(laneOf(game.words.at(i), 0, lane), load<i32>(pluginWord(game, agent, i)));
    }
  }
  callPlugins(hook, game);
  for (let lane = 0; lane < LANES; lane++) {
    const agent = game.agents.at(lane);
    agent.world.terminal = load<i32>(laneOf(game, offsetof<Game>("terminal"), lane));
    for (let i = 0; i < game.words.length; i++) {
      store<i32>(pluginWord(game, agent, i), load<i32>(laneOf(game.words.at(i), 0, lane)));
    }
  }
}
