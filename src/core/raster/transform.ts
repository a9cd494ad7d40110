/** Points and affine transforms, for pictures only. */

export type Vector = readonly [x: number, y: number, z: number];
/** Three rows of four: a rotation or a stretch, then a translation. */
export type Transform = readonly number[];

export const IDENTITY: Transform = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0];

export const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const length = (a: Vector): number => Math.sqrt(dot(a, a));
export const times = (a: Vector, k: number): Vector => [k * a[0], k * a[1], k * a[2]];
export const unit = (a: Vector): Vector => times(a, 1 / (length(a) || 1));

/** a + k·b. */
export function add(a: Vector, b: Vector, k = 1): Vector {
  return [a[0] + k * b[0], a[1] + k * b[1], a[2] + k * b[2]];
}

export function cross(a: Vector, b: Vector): Vector {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

/** One vector of a flat list that has three numbers for each. */
export function vectorAt(values: ArrayLike<number>, index: number): Vector {
  return [values[3 * index], values[3 * index + 1], values[3 * index + 2]];
}

/** Two unit vectors that make a right-handed frame with the unit vector `z`. */
export function squareTo(z: Vector): [x: Vector, y: Vector] {
  const x = unit(cross(Math.abs(z[0]) < 0.9 ? [1, 0, 0] : [0, 1, 0], z));
  return [x, cross(z, x)];
}

/** Takes the three axes to `x`, `y` and `z`. */
export function fromAxes(x: Vector, y: Vector, z: Vector, origin: Vector): Transform {
  return [0, 1, 2].flatMap((row) => [x[row], y[row], z[row], origin[row]]);
}

/** The quaternion is x, y, z, w. */
export function fromPose(
  position: ArrayLike<number>,
  quaternion: ArrayLike<number> = [0, 0, 0, 1],
  scale = 1,
): Transform {
  const [x, y, z, w, k] = [quaternion[0], quaternion[1], quaternion[2], quaternion[3], 2 * scale];
  // biome-ignore format: a matrix
  return [
    scale - k * (y * y + z * z), k * (x * y - z * w), k * (x * z + y * w), position[0],
    k * (x * y + z * w), scale - k * (x * x + z * z), k * (y * z - x * w), position[1],
    k * (x * z - y * w), k * (y * z + x * w), scale - k * (x * x + y * y), position[2],
  ];
}

/** Of a body, as a 3D world's `inspect` gives it. */
export function fromBody(
  body: Record<"x" | "y" | "z" | "qx" | "qy" | "qz" | "qw", number>,
): Transform {
  return fromPose([body.x, body.y, body.z], [body.qx, body.qy, body.qz, body.qw]);
}

/** `b`, then `a`. */
export function compose(a: Transform, b: Transform): Transform {
  return a.map((value, at) => {
    const column = at % 4;
    const row = at - column;
    const turned = a[row] * b[column] + a[row + 1] * b[4 + column] + a[row + 2] * b[8 + column];
    return column === 3 ? turned + value : turned;
  });
}

export function apply(m: Transform, [x, y, z]: Vector): Vector {
  return [
    m[0] * x + m[1] * y + m[2] * z + m[3],
    m[4] * x + m[5] * y + m[6] * z + m[7],
    m[8] * x + m[9] * y + m[10] * z + m[11],
  ];
}

/** A box along the axes. */
export class Bounds {
  low: Vector = [Infinity, Infinity, Infinity];
  high: Vector = [-Infinity, -Infinity, -Infinity];

  /** `points` has three numbers for each. */
  include(points: ArrayLike<number>, transform = IDENTITY): this {
    const [low, high] = [[...this.low], [...this.high]];
    for (let index = 0; index < points.length / 3; index++) {
      const point = apply(transform, vectorAt(points, index));
      for (let axis = 0; axis < 3; axis++) {
        if (point[axis] < low[axis]) low[axis] = point[axis];
        if (point[axis] > high[axis]) high[axis] = point[axis];
      }
    }
    [this.low, this.high] = [vectorAt(low, 0), vectorAt(high, 0)];
    return this;
  }

  get isEmpty(): boolean {
    return this.low[0] > this.high[0];
  }

  get centre(): Vector {
    return this.isEmpty ? [0, 0, 0] : times(add(this.low, this.high), 0.5);
  }

  /** Half of each side. */
  get reach(): Vector {
    return this.isEmpty ? [0, 0, 0] : times(add(this.high, this.low, -1), 0.5);
  }

  /** Of the sphere around it. */
  get radius(): number {
    return length(this.reach);
  }

  /** Three numbers for each. */
  get corners(): number[] {
    return Array.from({ length: this.isEmpty ? 0 : 24 }, (_, at) => {
      const axis = at % 3;
      return (Math.floor(at / 3) >> axis) & 1 ? this.high[axis] : this.low[axis];
    });
  }
}
