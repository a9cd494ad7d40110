/** A model is a few rigid parts, each one geometry, and the joints that move them. z is up. */
import type { BufferGeometry } from "three";
import type { Triple } from "../framing.js";

/** Commands from 0 to 1 that light lamps and jets. `left` and `right` turn; the last two slide. */
export type Signal = "thrust" | "reverse" | "brake" | "left" | "right" | "port" | "starboard";

/**
 * - `spin`: about z, at `rate` rad/s. `stroke`: along x, back and forth at `rate` rad/s.
 * - `wheel`: about y, as a wheel whose radius is 1 / `rate`. `steer`: about z. `steeredWheel`: both.
 * - `jet`: stretched along x by `signal`. `lamp`: shown while `signal` is on.
 */
export type Motion = "spin" | "stroke" | "wheel" | "steer" | "steeredWheel" | "jet" | "lamp";

/** One place where a part is mounted. */
export interface Joint {
  readonly motion?: Motion;
  readonly at?: Triple;
  /** Radians about x, y and z. */
  readonly turn?: Triple;
  readonly scale?: number;
  readonly rate?: number;
  readonly signal?: Signal;
}

/** The stage's material that draws a part. */
export type Surface = "solid" | "matte" | "flame";

export interface Part {
  readonly name: string;
  readonly geometry: BufferGeometry;
  readonly surface: Surface;
  readonly joints: readonly Joint[];
}

/** Light in the air, a pool of it on the floor, or smoke that drifts along `drift`. */
export interface Effect {
  readonly type: "glow" | "pool" | "smoke";
  readonly at: Triple;
  readonly radius: number;
  readonly color: number;
  readonly opacity: number;
  readonly signal?: Signal;
  readonly drift?: Triple;
}

export interface Traits {
  /** Whether it is built about z = 0 and flies, rather than standing on z = 0. */
  hovers?: boolean;
  /** Where cargo enters, and the floor of the place where it piles up. */
  intake?: Triple;
  hold?: Triple;
  /** Its paint, where the scene gives none. */
  paint?: number;
}

export interface Model extends Readonly<Traits> {
  readonly parts: readonly Part[];
  readonly effects: readonly Effect[];
}

/** What moves a model's joints. Nothing carries over between pictures, so a seek looks the same. */
export class Controls {
  /** Seconds; 0 with animations off. */
  time = 0;
  /** Forwards, in the model's own units a second. */
  speed = 0;
  /** The angle of the front wheels, in radians. */
  steering = 0;
  /** Forwards, to the left and counter-clockwise, each from −1 to 1. */
  drive = 0;
  slide = 0;
  turn = 0;
  brake = 0;
  /** Whether it leaves smoke. */
  smokes = false;

  isOn(signal: Signal | undefined): boolean {
    return this.level(signal) >= 0.02;
  }

  level(signal: Signal | undefined): number {
    switch (signal) {
      case "thrust":
        return Math.max(0, this.drive);
      case "reverse":
        return Math.max(0, -this.drive);
      case "left":
        return Math.max(0, this.turn);
      case "right":
        return Math.max(0, -this.turn);
      case "port":
        return Math.max(0, this.slide);
      case "starboard":
        return Math.max(0, -this.slide);
      case "brake":
        return this.brake;
      default:
        return 1;
    }
  }
}
