/** Shows a group's worlds to the extensions of plugins, which read and write lanes of floats. */
import { callPlugins } from "../wide/group";
import { LANES } from "../wide/lanes";
import { Game, LinkView, laneOf, Player, real } from "./game";
import { FELL_LOW } from "./rows";

function show<T>(struct: T, offset: usize, player: Player, value: f32): void {
  store<f32>(laneOf(struct, offset, player.lane), value);
}

function showWorld(game: Game, player: Player): void {
  for (let i = 0; i < game.mostLinks; i++) {
    const view = game.linkViews.at(i);
    const link = player.stage.link(min(i, player.body.links - 1));
    show(view, offsetof<LinkView>("x"), player, real(link.x));
    show(view, offsetof<LinkView>("y"), player, real(link.y));
    show(view, offsetof<LinkView>("vx"), player, real(link.vx));
    show(view, offsetof<LinkView>("vy"), player, real(link.vy));
    show(view, offsetof<LinkView>("angle"), player, real(link.angle));
    show(view, offsetof<LinkView>("omega"), player, real(link.omega));
  }
  let distance = 0;
  let score: f64 = 0;
  let falls = 0;
  for (let i = 0; i < game.stages.length; i++) {
    const stage = game.stageOf(player.world, i);
    distance += stage.distance;
    score += <f64>stage.score;
    falls += <i32>(stage.outcome >= FELL_LOW);
  }
  show(game, offsetof<Game>("distance"), player, real(distance));
  show(game, offsetof<Game>("score"), player, <f32>(score / 1e6));
  show(game, offsetof<Game>("falls"), player, <f32>falls);
  store<i32>(laneOf(game, offsetof<Game>("frame"), player.lane), player.world.frame);
  store<i32>(laneOf(game, offsetof<Game>("terminal"), player.lane), player.world.terminal);
}

function pluginWord(game: Game, player: Player, index: i32): usize {
  return changetype<usize>(player.world) + game.pluginOffset + 4 * index;
}

export function runPlugins(hook: i32, game: Game): void {
  for (let lane = 0; lane < LANES; lane++) {
    const player = game.players.at(lane);
    showWorld(game, player);
    for (let i = 0; i < game.words.length; i++) {
      store<i32>(laneOf(game.words.at(i), 0, lane), load<i32>(pluginWord(game, player, i)));
    }
  }
  callPlugins(hook, game);
  for (let lane = 0; lane < LANES; lane++) {
    const player = game.players.at(lane);
    player.world.terminal = load<i32>(laneOf(game, offsetof<Game>("terminal"), lane));
    for (let i = 0; i < game.words.length; i++) {
      store<i32>(pluginWord(game, player, i), load<i32>(laneOf(game.words.at(i), 0, lane)));
    }
  }
}
