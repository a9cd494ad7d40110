/** src/kinds/locomotion/engine/observations.ts names these columns. A smaller body pads them with 0. */
import { Agent, BY_GAITS, Game, laneOf, toFloat } from "./game";
import { both, first, wrapped } from "./physics/q16";
import { cosine, phaseOf, sine, TURN } from "./physics/sine";
import { pitchOf } from "./rules";

function put(game: Game, value: f32): void {
  store<f32>(game.output, value);
  game.output += 4;
}

function pad(game: Game, count: i32): void {
  for (let i = 0; i < count; i++) put(game, 0);
}

/** What the rules add to the body's own state. */
function putGame(game: Game, agent: Agent): void {
  if (game.stages.length > 1) put(game, <f32>agent.world.stage);
  if (game.drive === BY_GAITS) {
    const phase = <i32>((<i64>agent.stage.cycle * TURN) / 1000000);
    put(game, toFloat(game.sines.at((phase + TURN / 4) % TURN)));
    put(game, toFloat(game.sines.at(phase)));
  }
  for (let i = 0; i < game.pluginSensors.length; i++) {
    put(game, load<f32>(laneOf(game.pluginSensors.at(i), 0, agent.lane)));
  }
}

export function observeState(game: Game, agent: Agent): void {
  for (let i = 0; i < agent.body.links; i++) {
    const link = agent.stage.link(i);
    const angle = both(link.angle);
    put(game, toFloat(link.x));
    put(game, toFloat(link.y));
    put(game, toFloat(link.vx));
    put(game, toFloat(link.vy));
    put(game, toFloat(first(cosine(game.sines, phaseOf(angle)))));
    put(game, toFloat(first(sine(game.sines, angle, phaseOf(angle)))));
    put(game, toFloat(link.omega));
  }
  pad(game, 7 * (game.maxLinks - agent.body.links));
  putGame(game, agent);
}

export function observeSensors(game: Game, agent: Agent): void {
  const stage = agent.stage;
  const body = agent.body;
  const torso = stage.link(0);
  put(game, toFloat(torso.y));
  put(game, toFloat(pitchOf(stage, body)));
  put(game, toFloat(torso.vx));
  put(game, toFloat(torso.vy));
  put(game, toFloat(torso.omega));
  for (let i = 0; i < body.joints.length; i++) {
    const joint = body.joints.at(i);
    const parent = stage.link(joint.parent);
    const child = stage.link(i + 1);
    put(game, toFloat(wrapped(child.angle - parent.angle - joint.mount)));
    put(game, toFloat(child.omega - parent.omega));
  }
  pad(game, 2 * (game.maxLinks - body.links));
  for (let i = 0; i < body.links; i++) {
    if ((body.feet >> i) & 1) put(game, <f32>(stage.link(i).grounded !== 0));
  }
  pad(game, game.maxFeet - popcnt(body.feet));
  putGame(game, agent);
}

/** For each link: x, y, its angle in the place of z, and the stage. */
export function trace(game: Game, agent: Agent): void {
  for (let i = 0; i < agent.body.links; i++) {
    const link = agent.stage.link(i);
    put(game, toFloat(link.x));
    put(game, toFloat(link.y));
    put(game, toFloat(link.angle));
    put(game, <f32>agent.world.stage);
  }
  pad(game, 4 * (game.maxLinks - agent.body.links));
}
