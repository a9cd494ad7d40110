/** A car's shadow, lamps and dust. They follow from one frame, so a seek looks the same. */
import { type Object3D, Vector3 } from "three";
import type { SpatialInspection } from "worldfork";
import type { Drawing } from "../../../render/content.js";
import type { GroundMarks } from "../../../render/ground-marks.js";
import type { Design } from "./car.js";

type Telemetry = SpatialInspection["vehicles"][number];
type BodyState = SpatialInspection["bodies"][number];

const PUFFS = 10;
const PUFF_SECONDS = 0.55;
/** By the name of a surface. On any other, only a skid raises smoke. */
const DUST: Record<string, number | undefined> = { gravel: 0xc2ad8d, grass: 0x7d8456 };
const SMOKE = 0xc8ccd4;
/** From this speed on, a loose surface gives all its dust, m/s. */
const DUSTY_SPEED = 18;

const point = new Vector3();

const place = (car: Object3D, x: number, y: number, z: number): Vector3 =>
  point.set(x, y, z).applyQuaternion(car.quaternion).add(car.position);

export function drawLamps(
  car: Object3D,
  { size }: Design,
  { brake }: Telemetry,
  { marks }: Drawing,
): void {
  for (let side = -1; side <= 1; side += 2) {
    place(car, 0.15 * side * size[0], 0.15 * size[1], size[2] / 2);
    marks.glow(point.x, point.y, point.z, 0.3 * size[0], 0xfff3cf, 0.45);
    place(car, 0.29 * side * size[0], 0.06 * size[1], -size[2] / 2);
    if (brake > 0.05) marks.glow(point.x, point.y, point.z, 0.35 * size[0], 0xff3030, brake);
  }
}

export function drawWheelMarks(
  car: Object3D,
  design: Design,
  { wheels }: Telemetry,
  { vx, vz }: BodyState,
  ground: GroundMarks,
  { marks, time, animations }: Drawing,
): void {
  const speed = Math.hypot(vx, vz);
  for (let index = 0; index < wheels.length; index++) {
    const { position, surface, skid } = wheels[index];
    if (surface === null) continue;
    const { radius } = index < 2 ? design.front : design.rear;
    const { x, y, z } = place(car, position[0], position[1] - radius, position[2]);
    ground.shadow(x, y + 0.03, z, 0.42 * design.size[0]);
    const dust = Object.hasOwn(DUST, surface) ? DUST[surface] : undefined;
    const amount = Math.min(1, (speed / DUSTY_SPEED) * ((dust && index > 1 ? 1 : 0) + 2 * skid));
    for (let puff = 0; animations && amount > 0.1 && puff < PUFFS; puff++) {
      // The air stands still, so a puff falls behind.
      const age = (time / PUFF_SECONDS + (puff + index / 4) / PUFFS) % 1;
      const [behind, sway] = [age * PUFF_SECONDS, radius * age * Math.sin(2.4 * puff + index)];
      const opacity = 0.5 * amount * (1 - age) * Math.min(1, 10 * age);
      marks
        .blot(
          x - vx * behind + sway,
          y + radius * (0.5 + 2 * age) + sway,
          z - vz * behind - sway,
          radius * (1.2 + 4 * age),
          dust ?? SMOKE,
          opacity,
        )
        .facing();
    }
  }
}
