import { Frustum, MathUtils, Matrix4, PerspectiveCamera, type Ray, Vector2, Vector3 } from "three";
import type { Angles, Framing, Preset } from "./framing.js";
import type { CameraState, Insets } from "./view.js";

const { clamp, degToRad, radToDeg, smootherstep } = MathUtils;

const FIELD_OF_VIEW = 30;
const TAN = Math.tan(degToRad(FIELD_OF_VIEW / 2));
/** The picture is this much larger than the outline. */
const MARGIN = 1.05;
const GLIDE_MS = 400;
/** Below this cosine the plane is seen too nearly edge-on to point at. */
const EDGE_ON = 0.15;
/** The least metres that the picture can span, and the most multiples of the fitted distance. */
const CLOSEST_SPAN = 1.5;
const FARTHEST = 4;
/** The share of the height that counts as clear, however much is covered. */
const LEAST_CLEAR = 0.25;

const wrapDegrees = (angle: number): number => angle - 360 * Math.round(angle / 360);

class Shot {
  readonly target = new Vector3();
  distance = 10;
  azimuth = 0;
  elevation = 0;
  /** Pixels by which the target is below the middle of the picture. */
  drop = 0;

  blend(from: Shot, to: Shot, share: number): void {
    this.target.lerpVectors(from.target, to.target, share);
    this.distance = from.distance * (to.distance / from.distance) ** share;
    this.azimuth = from.azimuth + wrapDegrees(to.azimuth - from.azimuth) * share;
    this.elevation = from.elevation + (to.elevation - from.elevation) * share;
    this.drop = from.drop + (to.drop - from.drop) * share;
  }
}

const BLANK: Framing = {
  up: "z",
  planar: true,
  outline: [
    [-1, -1, 0],
    [1, 1, 0],
  ],
  presets: [{ id: "top", label: "Top", azimuth: 0, elevation: 90 }],
  elevation: [0, 90],
  followSpan: 2,
};

/**
 * An upright camera that turns about a target, and keeps it in the middle of what the insets leave
 * clear. Screen positions are CSS pixels from the top left.
 */
export class CameraRig {
  readonly camera = new PerspectiveCamera(FIELD_OF_VIEW);
  readonly size = new Vector2(1, 1);
  /** The camera's axes in the world, as of the last `update`. */
  readonly right = new Vector3();
  readonly up = new Vector3();
  readonly back = new Vector3();
  readonly frustum = new Frustum();
  readonly shown = new Shot();
  framing = BLANK;
  insets: Insets = { top: 0, bottom: 0 };
  following = false;
  /** Whether presets and following glide rather than jump. */
  glides = true;
  private preset: string | undefined;
  private readonly goal = new Shot();
  private readonly glideFrom = new Shot();
  private glideStart = Number.NEGATIVE_INFINITY;
  /** The angles of the last fit, and whether the user has moved the target since. */
  private fitAngles: Preset = BLANK.presets[0];
  private fitDistance = 10;
  private centred = true;
  private readonly projection = new Matrix4();
  private readonly scratch = new Vector3();

  /** `changed` runs after every command. */
  constructor(private readonly changed: () => void) {}

  get state(): CameraState {
    const presets = this.framing.presets.map(({ id, label }) => ({ id, label }));
    return { presets, preset: this.preset, following: this.following };
  }

  /** Whether it stands still where it fits the outline. */
  get isFitted(): boolean {
    const isAtRest = performance.now() >= this.glideStart + GLIDE_MS;
    const isWhole = Math.abs(this.shown.distance / this.fitDistance - 1) < 1e-6;
    return isAtRest && isWhole && this.centred && !this.following && this.preset !== undefined;
  }

  get pixelsPerMetre(): number {
    return this.size.y / (2 * TAN * this.shown.distance);
  }

  /** Takes a new scene, and starts from its first view. */
  frame(framing: Framing): void {
    this.framing = framing;
    this.reset();
    this.endGlide();
  }

  /** Keeps the zoom as a multiple of the fit, so that what was whole stays whole. */
  resize(width: number, height: number, insets = this.insets): void {
    const before = this.following ? this.distanceFor(1) : this.fitDistance;
    this.size.set(width, height);
    this.insets = insets;
    this.goal.drop = clamp(insets.top - insets.bottom, -height / 2, height / 2) / 2;
    this.fit();
    this.goal.distance *= (this.following ? this.distanceFor(1) : this.fitDistance) / before;
    this.changed();
  }

  reset(): void {
    this.following = false;
    this.centred = true;
    this.usePreset(this.framing.presets[0].id);
    this.goal.distance = this.fitDistance;
    if (this.framing.follows) this.following = true;
    this.changed();
  }

  usePreset(id: string): void {
    const preset = this.framing.presets.find((candidate) => candidate.id === id);
    if (!preset) return;
    const before = this.fitDistance;
    this.fitAngles = preset;
    this.turnTo(preset);
    this.fit();
    if (!this.following) this.goal.distance *= this.fitDistance / before;
    this.preset = id;
    if (preset.chases) this.follow(true);
    this.changed();
  }

  follow(on: boolean): void {
    if (on && !this.following) {
      this.glide();
      this.centred = false;
      this.goal.distance = Math.min(this.goal.distance, this.distanceFor(this.framing.followSpan));
    }
    this.following = on;
    this.changed();
  }

  /** Where the followed body is now, and the azimuth behind it. */
  track(centre: Vector3, behind?: number): void {
    this.goal.target.copy(centre);
    if (behind !== undefined && this.preset !== undefined && this.fitAngles.chases)
      this.goal.azimuth = behind;
  }

  /** Starts a smooth move from what is on show to wherever the next commands lead. */
  glide(): void {
    if (!this.glides) return;
    this.glideFrom.blend(this.shown, this.shown, 0);
    this.glideStart = performance.now();
  }

  endGlide(): void {
    this.glideStart = Number.NEGATIVE_INFINITY;
  }

  /** By degrees. */
  orbit(azimuth: number, elevation: number): void {
    this.aim(this.goal.azimuth + azimuth, this.goal.elevation + elevation);
  }

  turnTo({ azimuth, elevation }: Angles): void {
    this.glide();
    this.aim(azimuth, elevation);
  }

  /** The angles that look back along `axis`; undefined if the limits keep the camera far from it. */
  anglesFrom({ x, y, z }: Vector3): Angles | undefined {
    const [height, front] = this.framing.up === "z" ? [z, -y] : [y, z];
    const azimuth = radToDeg(Math.atan2(x, front + 0));
    const elevation = radToDeg(Math.asin(height));
    const near = (angle: number, [low, high]: readonly number[]) =>
      Math.abs(clamp(angle, low, high) - angle) <= 30;
    const { elevation: tilts, azimuth: turns = [-180, 180] } = this.framing;
    return near(elevation, tilts) && near(azimuth, turns) ? { azimuth, elevation } : undefined;
  }

  /** Drags the world by pixels, and ends following. */
  pan(dx: number, dy: number): void {
    this.shift(-dx, dy, this.goal.distance);
    this.following = false;
    this.changed();
  }

  /** Above 1 moves closer: to the screen position, if one is given and nothing is followed. */
  zoom(factor: number, x = this.size.x / 2, y = this.middle): void {
    if (!(factor > 0)) return;
    const before = this.goal.distance;
    const farthest = FARTHEST * this.fitDistance;
    const closest = this.distanceFor(CLOSEST_SPAN * (this.framing.scale ?? 1));
    this.goal.distance = clamp(before / factor, closest, farthest);
    const [dx, dy] = [x - this.size.x / 2, this.middle - y];
    if (!this.following && (dx || dy)) this.shift(dx, dy, before - this.goal.distance);
    this.changed();
  }

  /** Places the camera. Returns whether it is still gliding. */
  update(now: number): boolean {
    const { camera, shown, size } = this;
    const share = smootherstep(now, this.glideStart, this.glideStart + GLIDE_MS);
    shown.blend(this.glideFrom, this.goal, share);
    this.setAxes(shown);
    camera.position.copy(shown.target).addScaledVector(this.back, shown.distance);
    camera.quaternion.setFromRotationMatrix(
      camera.matrix.makeBasis(this.right, this.up, this.back),
    );
    camera.near = shown.distance / 12;
    camera.far = 8 * shown.distance + 3 * this.fitDistance;
    // A shift of the lens, which unlike a move of the eye leaves the angles of the view alone.
    camera.setViewOffset(size.x, size.y, 0, -shown.drop, size.x, size.y);
    camera.updateMatrixWorld();
    this.projection.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
    this.frustum.setFromProjectionMatrix(this.projection);
    return share < 1;
  }

  /** Turns a point into a screen position. Returns the pixels per metre there; negative if behind. */
  toScreen(point: Vector3): number {
    const { camera, size } = this;
    const { z } = point.applyMatrix4(camera.matrixWorldInverse);
    const { x, y } = point.applyMatrix4(camera.projectionMatrix);
    point.set(((1 + x) * size.x) / 2, ((1 - y) * size.y) / 2, z);
    return size.y / (2 * TAN * -z);
  }

  /** Whether a screen position is in the picture, and under neither inset. */
  isClear(x: number, y: number): boolean {
    const { size, insets } = this;
    return x >= 0 && x <= size.x && y >= insets.top && y <= size.y - insets.bottom;
  }

  rayThrough(x: number, y: number, ray: Ray): Ray {
    const step = (2 * TAN) / this.size.y;
    ray.origin.copy(this.camera.position);
    ray.direction
      .copy(this.back)
      .negate()
      .addScaledVector(this.right, (x - this.size.x / 2) * step)
      .addScaledVector(this.up, (this.middle - y) * step)
      .normalize();
    return ray;
  }

  /** Whether the physics has a plane, and the camera sees enough of it to point at. */
  get facesPlane(): boolean {
    return this.framing.planar && Math.abs(this.back.z) > EDGE_ON;
  }

  /** The y of the target on the screen. */
  private get middle(): number {
    return this.size.y / 2 + this.shown.drop;
  }

  private get clearHeight(): number {
    const { size, insets } = this;
    return Math.max(LEAST_CLEAR * size.y, size.y - insets.top - insets.bottom);
  }

  private aim(azimuth: number, elevation: number): void {
    const { elevation: tilts, azimuth: turns } = this.framing;
    this.goal.azimuth = turns ? clamp(azimuth, turns[0], turns[1]) : wrapDegrees(azimuth);
    this.goal.elevation = clamp(elevation, tilts[0], tilts[1]);
    this.preset = undefined;
    this.changed();
  }

  /** Moves the target by what so many pixels to the right and upwards span at `distance`. */
  private shift(dx: number, dy: number, distance: number): void {
    const metres = (2 * TAN * distance) / this.size.y;
    const move = this.scratch.copy(this.right).multiplyScalar(dx * metres);
    move.addScaledVector(this.up, dy * metres);
    if (this.facesPlane) move.addScaledVector(this.back, -move.z / this.back.z);
    this.goal.target.add(move);
    this.centred = false;
  }

  private distanceFor(span: number): number {
    return (span * this.size.y) / (2 * TAN * Math.min(this.size.x, this.clearHeight));
  }

  private setAxes({ azimuth, elevation }: Angles): void {
    const sin = Math.sin(degToRad(azimuth));
    const cos = Math.cos(degToRad(azimuth));
    const level = Math.cos(degToRad(elevation));
    const height = Math.sin(degToRad(elevation));
    if (this.framing.up === "z") {
      this.right.set(cos, sin, 0);
      this.back.set(sin * level, -cos * level, height);
    } else {
      this.right.set(cos, 0, -sin);
      this.back.set(sin * level, height, cos * level);
    }
    this.up.crossVectors(this.back, this.right);
  }

  /** Finds the nearest eye that has the whole outline inside the margin, and centres it. */
  private fit(): void {
    this.setAxes(this.fitAngles);
    const points = this.framing.outline.map((point) => new Vector3(...point));
    const depths = points.map((point) => point.dot(this.back));
    // An eye at (side, depth) sees a point if |point's side − side| ≤ tan · (depth − point's depth).
    const bounds = (axis: Vector3, tan: number, depth: number) =>
      points.reduce(
        ([low, high], point, i) => {
          const [side, slack] = [point.dot(axis), tan * (depth - depths[i])];
          return [Math.min(low, side + slack), Math.max(high, side - slack)];
        },
        [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY],
      );
    const sides = [
      { axis: this.right, tan: (TAN * this.size.x) / this.size.y / MARGIN },
      { axis: this.up, tan: (TAN * this.clearHeight) / this.size.y / MARGIN },
    ];
    const depth = Math.max(
      ...sides.map(({ axis, tan }) => {
        const [low, high] = bounds(axis, tan, 0);
        return (high - low) / (2 * tan);
      }),
    );
    const eye = this.back.clone().multiplyScalar(depth);
    for (const { axis } of sides) {
      // Equal margins: bisect for the slope at which the two outermost points just fit.
      let [narrow, wide] = [0, 100];
      for (let i = 0; i < 32; i++) {
        const tan = (narrow + wide) / 2;
        const [low, high] = bounds(axis, tan, depth);
        [narrow, wide] = high > low ? [tan, wide] : [narrow, tan];
      }
      eye.addScaledVector(axis, bounds(axis, wide, depth)[0]);
    }
    const middle = depths.reduce((sum, value) => sum + value, 0) / depths.length;
    const level = points.reduce((sum, point) => sum + point.z, 0) / points.length;
    this.fitDistance = this.facesPlane ? (eye.z - level) / this.back.z : depth - middle;
    if (this.centred) this.goal.target.copy(eye).addScaledVector(this.back, -this.fitDistance);
    this.setAxes(this.shown);
  }
}
