/** The game itself: a wall to knock down, a car, a banner, and a guard who marches. It needs no page. */
import {
  AnimationMixer,
  BoxGeometry,
  CylinderGeometry,
  DataTexture,
  DoubleSide,
  Group,
  Mesh,
  MeshStandardMaterial,
  SRGBColorSpace,
} from "three";
import { createWorld, fromAxisAngle } from "worldfork/spatial";
import { Followers, fractureGeometry, RagdollSkin } from "worldfork/three";
import { guardMesh, march } from "./guard.js";

const BALL = { shape: { kind: "sphere", radius: 0.16 }, mass: 12, collision_events: true };
const THROW_SPEED = 24;
/** Steps that can be rewound. */
const HISTORY = 300;

const paint = (color, more) => new MeshStandardMaterial({ color, ...more });

function brickwork() {
  const texels = Array.from({ length: 128 * 64 }, (_, at) => {
    const [x, y] = [at % 128, Math.floor(at / 128)];
    const isMortar = y % 8 === 0 || (x + (y & 8)) % 16 === 0;
    return isMortar ? [214, 206, 192, 255] : [178, 84, 58, 255];
  });
  const texture = new DataTexture(new Uint8Array(texels.flat()), 128, 64);
  return Object.assign(texture, { colorSpace: SRGBColorSpace, needsUpdate: true });
}

export async function createYard() {
  const world = await createWorld();
  const followers = new Followers(world);
  const fixed = (shape, position, color) =>
    followers.body(
      world.bodies.create({ type: "fixed", position, colliders: [{ shape }] }),
      paint(color),
    );

  const asset = await fractureGeometry(new BoxGeometry(6, 2.6, 0.25), {
    pattern: { kind: "uniform", count: 70 },
    anchor: { offset: -1.25 },
    density: 700,
    bond_health_per_area: 2000,
    damage: { radius: 1, threshold: 4000 },
  });
  const wall = world.destructibles.create({ asset, position: [3, 1.1, -4] });
  const banner = world.cloth.create({
    shape: { kind: "grid", size: [2, 1.2], segments: [16, 10], upright: true },
    position: [-4.9, 3.3, -3],
    pins: [{ edge: "left" }],
    wind: [7, 0, 2],
    gusts: 0.5,
  });
  const car = world.vehicles.create({
    position: [3, 0.65, 5],
    rotation: fromAxisAngle([0, 1, 0], Math.PI),
    gearbox: { brake_reverses: true },
    damage: { parts: [{ name: "bumper", size: [1.7, 0.2, 0.15], position: [0, -0.25, 2.2] }] },
  });
  const guard = world.ragdolls.create({ position: [-2, 0, 3], mode: "kinematic" });
  const figure = guardMesh(paint(0x2f80ed));
  figure.position.set(-2, 0, 3);
  const skin = new RagdollSkin(world, guard, figure);
  const mixer = new AnimationMixer(figure);
  mixer.clipAction(march()).play();
  const bones = new Set(world.ragdolls.bones(guard).map(({ body }) => body));

  const iron = paint(0x39414f);
  const root = new Group().add(
    fixed({ kind: "box", size: [200, 1, 200] }, [0, -0.5, 0], 0xb9c2a8),
    fixed({ kind: "cylinder", radius: 0.05, height: 4 }, [-6, 2, -3], 0xeeeeee),
    followers.destructible(wall, paint(0xffffff, { map: brickwork() }), paint(0xd9b8a0)),
    followers.cloth(banner, paint(0xeb5757, { side: DoubleSide })),
    followers.vehicle(car, {
      body: new BoxGeometry(1.6, 0.7, 4.3, 8, 3, 16),
      material: paint(0xf2c94c),
      wheel: ({ radius, width }) =>
        new Mesh(new CylinderGeometry(radius, radius, width).rotateZ(Math.PI / 2), iron),
    }),
    figure,
  );
  const balls = new Map();
  const history = [];

  function beforeStep() {
    // A kinematic ragdoll stops a ball like a wall, so the game says what the blow does to it.
    for (const { type, bodies, point, normal } of world.drainEvents()) {
      const side = type === "collisionStarted" ? bodies.findIndex((body) => bones.has(body)) : -1;
      if (side < 0) continue;
      const impulse = normal.map((along) => (side === 0 ? -200 : 200) * along);
      world.ragdolls.hit(guard, { point, impulse, recover_time: 1.2 });
    }
    if (history.push(world.snapshot()) > HISTORY) history.shift();
    skin.drive(() => mixer.setTime(world.time));
  }

  return {
    root,
    score: () => Math.round((100 * world.destructibles.brokenBonds(wall)) / asset.bonds.length),
    isGuardReeling: () => world.ragdolls.mode(guard) !== "kinematic",
    throwBall(from, direction) {
      const velocity = direction.map((along) => THROW_SPEED * along);
      const body = world.bodies.create({ position: from, velocity, ccd: true, colliders: [BALL] });
      // After a rewind, a new ball may get the handle of one that now never was.
      if (!balls.has(body)) balls.set(body, followers.body(body, iron));
      root.add(balls.get(body));
    },
    /** Runs on by so many seconds, or back by as many. */
    play(seconds, { rewind, ...pedals } = {}) {
      if (rewind) {
        const [past] = history.splice(-Math.ceil(seconds / world.dt));
        if (past) world.restore(past);
      } else {
        world.vehicles.setInput(car, pedals);
        world.advance(seconds, beforeStep);
      }
      followers.update();
      skin.update();
    },
  };
}
