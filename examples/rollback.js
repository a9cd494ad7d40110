/**
 * Two peers play one game with rollback, over a simulated network that delivers their inputs late.
 * Run it with `node examples/rollback.js`. docs/rollback.md explains it.
 */
import { realpathSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Random } from "worldfork";
import { createWorld } from "worldfork/spatial";

const PLAYERS = [0, 1];
/** The most frames that a peer plays on guesses. Then it waits. */
const MAX_PREDICTION = 12;
const SHOT_FRAMES = 40;
const IDLE = { move: 0, fire: false };

/** Two players face each other across some crates. All that is not in the world is in `state`. */
export class Game {
  static async create() {
    return new Game(await createWorld());
  }

  constructor(world) {
    const box = (size) => [{ shape: { kind: "box", size }, density: 50 }];
    world.bodies.create({ type: "fixed", position: [0, -0.5, 0], colliders: box([60, 1, 60]) });
    for (const x of [-3, 0, 3])
      world.bodies.create({ position: [x, 0.6, 0], colliders: box([0.6, 1.2, 0.6]) });
    this.world = world;
    this.characters = [-3, 3].map((z) => world.characters.create({ position: [0, 1, z] }));
    this.state = { shots: [], scores: [0, 0] };
  }

  /** Plays one frame from each player's input and nothing else. Returns what a player would hear of. */
  step(inputs) {
    const { world, state } = this;
    const news = [];
    for (const [player, { move, fire }] of inputs.entries()) {
      world.characters.move(this.characters[player], { velocity: [2 * move, 0, 0] });
      if (!fire) continue;
      state.shots.push({ player, body: this.shoot(player), until: world.frame + SHOT_FRAMES });
      news.push({ type: "fired", player, frame: world.frame });
    }
    world.step();

    const touches = world.drainEvents().filter(({ type }) => type === "collisionStarted");
    state.shots = state.shots.filter(({ player, body, until }) => {
      const target = world.characters.body(this.characters[1 - player]);
      const isHit = touches.some(({ bodies }) => bodies.includes(body) && bodies.includes(target));
      if (isHit) {
        state.scores[player]++;
        news.push({ type: "hit", player, frame: world.frame });
      }
      const isSpent = isHit || world.frame >= until;
      if (isSpent) world.bodies.remove(body);
      return !isSpent;
    });
    return news;
  }

  shoot(player) {
    const { world } = this;
    const [x, y, z] = world.characters.state(this.characters[player]).position;
    const forward = player === 0 ? 1 : -1;
    // The world's own random numbers are rolled back with it. Math.random would split the peers.
    const spread = world.random.normal();
    return world.bodies.create({
      position: [x, y + 0.3, z + 0.6 * forward],
      velocity: [spread, 1.5, 18 * forward],
      colliders: [{ shape: { kind: "sphere", radius: 0.12 }, mass: 1, collision_events: true }],
    });
  }

  save() {
    return { world: this.world.snapshot(), state: structuredClone(this.state) };
  }

  load({ world, state }) {
    this.world.restore(world);
    this.state = structuredClone(state);
  }

  hash() {
    return `${this.world.hash()} ${JSON.stringify(this.state)}`;
  }
}

/** One player's machine. It knows the game only by `step`, `save`, `load` and `hash`. */
export class Peer {
  /** The next frame to play. */
  frame = 0;
  /** The frames before this one were played with both players' true inputs, and are final. */
  confirmed = 0;
  /** What happened in confirmed frames. A real game would play sounds and show the score here. */
  news = [];
  stats = { rollbacks: 0, replayed: 0, missedShots: 0, waits: 0, hashesCompared: 0 };
  /** The first frame that is known to differ between the peers. */
  desync;
  /** Each player's true inputs, by frame. */
  #inputs = [[], []];
  /** For each unconfirmed frame: the game before it, the inputs it was played with, and the outcome. */
  #ring = new Array(MAX_PREDICTION);
  /** By frame: the hash of the peer that confirmed it first. */
  #hashes = new Map();

  constructor(game, player, send) {
    Object.assign(this, { game, player, send });
  }

  /** Messages must arrive in the order in which they were sent. */
  receive({ frame, input, hash }) {
    if (input) this.#inputs[1 - this.player][frame] = input;
    else this.#compare(frame, hash);
  }

  /** Once per frame of the clock. Without an input it only catches up with what has arrived. */
  tick(input) {
    this.#correct();
    this.#confirm();
    if (!input) return;
    if (this.frame - this.confirmed === MAX_PREDICTION) {
      this.stats.waits++;
      return;
    }
    this.#inputs[this.player][this.frame] = input;
    this.send({ frame: this.frame, input });
    this.#play(this.frame++);
  }

  #recordOf(frame) {
    return this.#ring[frame % MAX_PREDICTION];
  }

  /** Where an input has not arrived, that player is guessed to keep moving and not to fire. */
  #inputsAt(frame) {
    return this.#inputs.map((known) => known[frame] ?? { ...(known.at(-1) ?? IDLE), fire: false });
  }

  #isKnown(frame) {
    return this.#inputs.every((known) => frame < known.length);
  }

  #play(frame) {
    const before = this.game.save();
    const inputs = this.#inputsAt(frame);
    const news = this.game.step(inputs);
    this.#ring[frame % MAX_PREDICTION] = { before, inputs, news, hash: this.game.hash() };
  }

  /** Goes back to the first frame that was guessed wrong, and plays from there to the present again. */
  #correct() {
    const isRight = (frame) =>
      JSON.stringify(this.#recordOf(frame).inputs) === JSON.stringify(this.#inputsAt(frame));
    let first = this.confirmed;
    while (first < this.frame && isRight(first)) first++;
    if (first === this.frame) return;
    this.stats.rollbacks++;
    this.game.load(this.#recordOf(first).before);
    for (let frame = first; frame < this.frame; frame++) {
      const other = 1 - this.player;
      if (this.#inputsAt(frame)[other].fire && !this.#recordOf(frame).inputs[other].fire)
        this.stats.missedShots++;
      this.stats.replayed++;
      this.#play(frame);
    }
  }

  #confirm() {
    for (; this.confirmed < this.frame && this.#isKnown(this.confirmed); this.confirmed++) {
      const { news, hash } = this.#recordOf(this.confirmed);
      this.news.push(...news);
      this.send({ frame: this.confirmed, hash });
      this.#compare(this.confirmed, hash);
    }
  }

  /** Is called twice for each frame, with this peer's hash and with the other's, in either order. */
  #compare(frame, hash) {
    const first = this.#hashes.get(frame);
    if (first === undefined) {
      this.#hashes.set(frame, hash);
      return;
    }
    this.#hashes.delete(frame);
    this.stats.hashesCompared++;
    if (hash !== first) this.desync ??= frame;
  }
}

/** One way of a connection. It loses nothing and keeps the order, but each message is 2 to 9 frames late. */
class Link {
  #queue = [];
  #now = 0;

  constructor(random) {
    this.random = random;
  }

  get isEmpty() {
    return this.#queue.length === 0;
  }

  send(message) {
    this.#queue.push({
      due: this.#now + 2 + this.random.integer(8),
      text: JSON.stringify(message),
    });
  }

  /** Lets one frame pass, and returns what arrives. */
  tick() {
    this.#now++;
    const arrived = [];
    while (this.#queue[0]?.due <= this.#now) arrived.push(JSON.parse(this.#queue.shift().text));
    return arrived;
  }
}

/** What the two people press, as [frame][player]. */
export function scriptedInputs(frames, seed) {
  const random = new Random(seed);
  const moves = [0, 0];
  return Array.from({ length: frames }, () =>
    PLAYERS.map((player) => {
      if (random.uniform() < 0.06) moves[player] = random.integer(3) - 1;
      return { move: moves[player], fire: random.uniform() < 0.08 };
    }),
  );
}

/** Plays until both peers have confirmed every frame of `inputs`, and returns them. */
export function playMatch(games, inputs, seed) {
  const links = PLAYERS.map((player) => new Link(new Random(seed + player)));
  const peers = PLAYERS.map(
    (player) => new Peer(games[player], player, (message) => links[player].send(message)),
  );
  const isOver = (player) => peers[player].confirmed === inputs.length && links[player].isEmpty;
  while (!PLAYERS.every(isOver)) {
    for (const [player, peer] of peers.entries()) {
      for (const message of links[1 - player].tick()) peer.receive(message);
      peer.tick(inputs[peer.frame]?.[player]);
    }
  }
  return peers;
}

if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  const games = await Promise.all(PLAYERS.map(Game.create));
  const peers = playMatch(games, scriptedInputs(600, 1), 2);
  console.table(
    peers.map(({ stats, game, desync }) => ({
      ...stats,
      score: game.state.scores.join(":"),
      hash: game.world.hash(),
      desync: desync ?? "none",
    })),
  );
  if (peers.some(({ desync }) => desync !== undefined)) process.exitCode = 1;
}
