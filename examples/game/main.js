/** The page around the game. Start it with: npx vite examples/game */
import {
  Color,
  DirectionalLight,
  Fog,
  HemisphereLight,
  PerspectiveCamera,
  Raycaster,
  Scene,
  Vector2,
  WebGLRenderer,
} from "three";
import { createYard } from "./yard.js";

const SKY = 0xcfe3f5;
const yard = await createYard();

const sun = Object.assign(new DirectionalLight(0xffffff, 2.2), { castShadow: true });
sun.position.set(-8, 16, 10);
sun.shadow.mapSize.set(2048, 2048);
sun.shadow.normalBias = 0.03;
Object.assign(sun.shadow.camera, { left: -16, right: 16, top: 16, bottom: -16 });
const scene = new Scene().add(yard.root, sun, new HemisphereLight(SKY, 0x6b705c, 1.4));
Object.assign(scene, { background: new Color(SKY), fog: new Fog(SKY, 30, 90) });

const camera = new PerspectiveCamera(45);
camera.position.set(-2, 4, 15);
camera.lookAt(-0.5, 1.3, 3);
const renderer = new WebGLRenderer({ canvas: document.querySelector("canvas"), antialias: true });
renderer.shadowMap.enabled = true;

function fit() {
  renderer.setPixelRatio(devicePixelRatio);
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener("resize", fit);
fit();

const down = new Set();
const isDown = (...codes) => Number(codes.some((code) => down.has(code)));
addEventListener("keydown", ({ code }) => down.add(code));
addEventListener("keyup", ({ code }) => down.delete(code));
addEventListener("blur", () => down.clear());
addEventListener("pointerdown", ({ clientX, clientY }) => {
  const aim = new Raycaster();
  aim.setFromCamera(
    new Vector2((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight),
    camera,
  );
  // A little upwards, to make up for the fall.
  const { x, y, z } = aim.ray.direction;
  yard.throwBall(camera.position.toArray(), [x, y + 0.08, z]);
});

let last;
renderer.setAnimationLoop((now) => {
  const seconds = (now - (last ?? now)) / 1000;
  last = now;
  if (seconds <= 0) return;
  yard.play(seconds, {
    throttle: isDown("KeyW", "ArrowUp"),
    brake: isDown("KeyS", "ArrowDown"),
    steer: isDown("KeyD", "ArrowRight") - isDown("KeyA", "ArrowLeft"),
    rewind: isDown("KeyR"),
  });
  document.querySelector("#score").value = yard.score();
  document.querySelector("#guard").value = yard.isGuardReeling() ? "reeling" : "marching";
  renderer.render(scene, camera);
});
