import type { Vector3 } from "three";
import type { CameraRig } from "./camera.js";
import type { Following } from "./view.js";

/** A subject that is fewer pixels across than this is small. */
const SMALL_PIXELS = 18;

const isAlways = (following: Following): boolean =>
  following === "always" || following === "driven";

/** Decides when a camera begins to follow its subject by itself. */
export class CameraOperator {
  private following: Following = "never";
  /** The subject's size is judged once in a run, so that the user has the last word. */
  private isSizeJudged = false;

  constructor(private readonly rig: CameraRig) {}

  /** A change to "always" or "driven" follows at once, and a change from it returns to the first view. */
  set(following: Following): void {
    const before = this.following;
    if (following === before) return;
    this.following = following;
    if (isAlways(before) && this.rig.following) this.rig.reset();
    this.followIfAlways();
  }

  /** Call with the first frame of a run. */
  begin(): void {
    this.isSizeJudged = false;
    this.followIfAlways();
    this.rig.endGlide();
  }

  /** The user has asked for the whole scene, however small its subject is in it. */
  acceptSize(): void {
    this.isSizeJudged = true;
  }

  /**
   * Call for each picture; it overwrites `centre`. A small subject is left alone until the world
   * has moved, so that the whole task is seen first.
   */
  watch(centre: Vector3, radius: number, hasMoved: boolean): void {
    const { rig } = this;
    if (this.following === "never" || radius === 0 || !rig.isFitted) return;
    const pixels = 2 * radius * rig.toScreen(centre);
    const isLost = pixels < 0 || !rig.isClear(centre.x, centre.y);
    const judges = this.following === "ifSmall" && hasMoved && !this.isSizeJudged;
    this.isSizeJudged ||= judges;
    if (isLost || (judges && pixels < SMALL_PIXELS && !rig.framing.isClose)) rig.follow(true);
  }

  private followIfAlways(): void {
    const { rig, following } = this;
    if (!isAlways(following) || rig.framing.isClose) return;
    const chase = following === "driven" && rig.framing.presets.find(({ chases }) => chases);
    if (chase) rig.usePreset(chase.id);
    else rig.follow(true);
  }
}
