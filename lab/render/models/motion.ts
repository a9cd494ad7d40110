/**
 * Joints and effects at work. They run thousands of times a picture, so each has one fixed shape and
 * small methods: the engine then keeps their numbers off the heap.
 */
import { Matrix4, Vector3 } from "three";
import type { Marks } from "../marks.js";
import type { Controls, Effect, Joint, Motion, Signal } from "./model.js";
import { placeMatrix } from "./modeller.js";

const PUFFS = 9;
const PUFF_SECONDS = 0.8;
/** A wheel's rate goes in steps, up to one at which it would seem to run backwards. In rad/s. */
const WHEEL_STEP = 3;
const MAX_WHEEL_STEPS = 6;

const step = new Matrix4();
const point = new Vector3();

export class Mount {
  readonly rolls: boolean;
  private readonly rest: Matrix4;
  private readonly motion: Motion | undefined;
  private readonly signal: Signal | undefined;
  private readonly rate: number;

  /** `phase` keeps the joints of one part out of step. */
  constructor(
    joint: Joint,
    private readonly phase: number,
  ) {
    this.rolls = joint.motion === "wheel" || joint.motion === "steeredWheel";
    this.rest = placeMatrix(joint);
    this.motion = joint.motion;
    this.signal = joint.signal;
    this.rate = joint.rate ?? 1;
  }

  /** Sets `out` to the part's place in its model. False if the part is not to be seen. */
  place(out: Matrix4, controls: Controls): boolean {
    const { motion } = this;
    if ((motion === "jet" || motion === "lamp") && !controls.isOn(this.signal)) return false;
    out.copy(this.rest);
    if (motion === "spin") out.multiply(this.spin(controls));
    if (motion === "stroke") out.multiply(this.stroke(controls));
    if (motion === "jet") out.multiply(this.jet(controls));
    if (motion === "steer" || motion === "steeredWheel") out.multiply(this.steer(controls));
    if (this.rolls) out.multiply(this.roll(controls));
    return true;
  }

  private spin({ time }: Controls): Matrix4 {
    return step.makeRotationZ(this.rate * time + this.phase);
  }

  private stroke({ time }: Controls): Matrix4 {
    return step.makeTranslation(0.06 * Math.sin(this.rate * time + this.phase * Math.PI), 0, 0);
  }

  private jet(controls: Controls): Matrix4 {
    const level = controls.level(this.signal);
    const flicker =
      1 + 0.09 * Math.sin(53 * controls.time) * Math.cos(31 * controls.time + this.phase);
    const girth = 0.6 + 0.4 * level;
    return step.makeScale((0.15 + 0.85 * level) * flicker, girth, girth);
  }

  private steer({ steering }: Controls): Matrix4 {
    return step.makeRotationZ(steering);
  }

  /** In steps, since time × an ever-changing rate would make the wheel shudder. */
  private roll({ speed, time }: Controls): Matrix4 {
    const steps = Math.min(
      MAX_WHEEL_STEPS,
      Math.floor(Math.abs(speed * this.rate) / WHEEL_STEP + 0.8),
    );
    return step.makeRotationY(Math.sign(speed) * steps * WHEEL_STEP * time);
  }
}

export class Emitter {
  private readonly type: Effect["type"];
  private readonly at: Vector3;
  private readonly drift: Vector3;
  private readonly signal: Signal | undefined;
  private readonly color: number;
  private readonly size: number;
  private readonly strength: number;
  /** The radius and opacity of the mark that is being drawn. */
  private radius = 0.5;
  private opacity = 0.5;

  constructor({ type, at, drift, signal, color, radius, opacity }: Effect) {
    this.type = type;
    this.at = new Vector3(...at);
    this.drift = new Vector3(...(drift ?? []));
    this.signal = signal;
    this.color = color;
    this.size = radius;
    this.strength = opacity;
  }

  play(body: Matrix4, controls: Controls, marks: Marks): void {
    if (!controls.isOn(this.signal)) return;
    if (this.type === "smoke") {
      for (let puff = 0; puff < PUFFS && controls.smokes; puff++) {
        this.placePuff(puff, controls);
        this.toWorld(body);
        this.blot(marks);
      }
      return;
    }
    point.copy(this.at);
    this.radius = this.size;
    this.opacity = this.strength * controls.level(this.signal);
    this.toWorld(body);
    if (this.type === "glow") this.glow(marks);
    else this.pool(marks);
  }

  private placePuff(puff: number, controls: Controls): void {
    const age = (controls.time / PUFF_SECONDS + puff / PUFFS) % 1;
    point.copy(this.at).addScaledVector(this.drift, age);
    // The air stands still, so a puff falls behind a moving model.
    point.x -= 0.35 * controls.speed * PUFF_SECONDS * age;
    point.y += this.size * age * Math.sin(2.4 * puff);
    this.radius = this.size * (0.7 + 2 * age);
    this.opacity = this.strength * controls.level(this.signal) * (1 - age) * Math.min(1, 8 * age);
  }

  private toWorld(body: Matrix4): void {
    point.applyMatrix4(body);
    this.radius *= body.getMaxScaleOnAxis();
  }

  private glow(marks: Marks): void {
    marks.glow(point.x, point.y, point.z, this.radius, this.color, this.opacity);
  }

  private pool(marks: Marks): void {
    marks.pool(point.x, point.y, point.z, this.radius, this.color, this.opacity);
  }

  private blot(marks: Marks): void {
    marks.blot(point.x, point.y, point.z, this.radius, this.color, this.opacity).facing();
  }
}
