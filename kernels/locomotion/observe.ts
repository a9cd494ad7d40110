/** src/kinds/locomotion/engine/observations.ts names these columns. A smaller body pads them with 0. */
import { BY_GAITS, Game, laneOf, Player, real } from "./game";
import { both, first, wrapped } from "./physics/q16";
import { cosine, placeOf, sine, TURN } from "./physics/sine";
import { pitchOf } from "./rules";

function put(game: Game, value: f32): void {
  store<f32>(game.output, value);
  game.output += 4;
}

function pad(game: Game, count: i32): void {
  for (let i = 0; i < count; i++) put(game, 0);
}

/** What the rules add to the body's own state. */
function putGame(game: Game, player: Player): void {
  if (game.stages.length > 1) put(game, <f32>player.world.stage);
  if (game.drive === BY_GAITS) {
    const place = <i32>((<i64>player.stage.cycle * TURN) / 1000000);
    put(game, real(game.sines.at((place + TURN / 4) % TURN)));
    put(game, real(game.sines.at(place)));
  }
  for (let i = 0; i < game.pluginSensors.length; i++) {
    put(game, load<f32>(laneOf(game.pluginSensors.at(i), 0, player.lane)));
  }
}

export function observeState(game: Game, player: Player): void {
  for (let i = 0; i < player.body.links; i++) {
    const link = player.stage.link(i);
    const angle = both(link.angle);
    put(game, real(link.x));
    put(game, real(link.y));
    put(game, real(link.vx));
    put(game, real(link.vy));
    put(game, real(first(cosine(game.sines, placeOf(angle)))));
    put(game, real(first(sine(game.sines, angle, placeOf(angle)))));
    put(game, real(link.omega));
  }
  pad(game, 7 * (game.mostLinks - player.body.links));
  putGame(game, player);
}

export function observeSensors(game: Game, player: Player): void {
  const stage = player.stage;
  const body = player.body;
  const torso = stage.link(0);
  put(game, real(torso.y));
  put(game, real(pitchOf(stage, body)));
  put(game, real(torso.vx));
  put(game, real(torso.vy));
  put(game, real(torso.omega));
  for (let i = 0; i < body.joints.length; i++) {
    const joint = body.joints.at(i);
    const parent = stage.link(joint.parent);
    const child = stage.link(i + 1);
    put(game, real(wrapped(child.angle - parent.angle - joint.mount)));
    put(game, real(child.omega - parent.omega));
  }
  pad(game, 2 * (game.mostLinks - body.links));
  for (let i = 0; i < body.links; i++) {
    if ((body.feet >> i) & 1) put(game, <f32>(stage.link(i).grounded !== 0));
  }
  pad(game, game.mostFeet - popcnt(body.feet));
  putGame(game, player);
}

/** For each link: x, y, its angle in the place of z, and the stage. */
export function trace(game: Game, player: Player): void {
  for (let i = 0; i < player.body.links; i++) {
    const link = player.stage.link(i);
    put(game, real(link.x));
    put(game, real(link.y));
    put(game, real(link.angle));
    put(game, <f32>player.world.stage);
  }
  pad(game, 4 * (game.mostLinks - player.body.links));
}
