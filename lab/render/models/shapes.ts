/** The solids that three.js lacks, or has in another pose. Each stands along z. */
import { BufferGeometry, ExtrudeGeometry, Float32BufferAttribute, Shape, Vector2 } from "three";

export type Pair = readonly [number, number];
/** Across x: its place, half its width, and the z of its bottom and its top. */
export type Section = readonly [x: number, halfWidth: number, bottom: number, top: number];

/** Sharper bends of a lathe's profile than this stay sharp, in radians. */
const CREASE = 0.6;

/** Joins rings of points, each of `sides`, into a smooth skin. */
function skin(points: number[], sides: number, joined: (ring: number) => boolean): BufferGeometry {
  const index: number[] = [];
  for (let ring = 0; ring < points.length / 3 / sides - 1; ring++) {
    for (let i = 0; joined(ring) && i < sides; i++) {
      const [a, b] = [ring * sides + i, ring * sides + ((i + 1) % sides)];
      index.push(a, b, b + sides, a, b + sides, a + sides);
    }
  }
  const geometry = new BufferGeometry().setIndex(index);
  geometry.setAttribute("position", new Float32BufferAttribute(points, 3));
  geometry.computeVertexNormals();
  return geometry;
}

/** Turns a profile of [radius, z], which runs upwards on the outside, about z. */
export function lathe(profile: readonly Pair[], sides: number): BufferGeometry {
  const slope = (i: number) =>
    new Vector2(profile[i + 1][0] - profile[i][0], profile[i + 1][1] - profile[i][1]);
  const rings = profile.flatMap((point, i) => {
    const inner = i > 0 && i < profile.length - 1;
    return inner && slope(i - 1).angleTo(slope(i)) > CREASE ? [point, point] : [point];
  });
  const points = rings.flatMap(([radius, z]) =>
    Array.from({ length: sides }, (_, i) => {
      const angle = (2 * Math.PI * i) / sides;
      return [radius * Math.cos(angle), radius * Math.sin(angle), z];
    }).flat(),
  );
  return skin(points, sides, (ring) => rings[ring] !== rings[ring + 1]);
}

/** Bodywork: rounded boxes in section, from the back to the front, with flat ends. */
export function loft(sections: readonly Section[], sides: number): BufferGeometry {
  const cap = ([x, , bottom, top]: Section): Section => [
    x,
    0,
    (bottom + top) / 2,
    (bottom + top) / 2,
  ];
  const [first, last] = [sections[0], sections[sections.length - 1]];
  const rings = [cap(first), first, ...sections, last, cap(last)];
  const square = (value: number) => Math.sign(value) * Math.abs(value) ** 0.6;
  const points = rings.flatMap(([x, halfWidth, bottom, top]) =>
    Array.from({ length: sides }, (_, i) => {
      const angle = (2 * Math.PI * (i + 0.5)) / sides;
      const z = (top + bottom + (top - bottom) * square(Math.sin(angle))) / 2;
      return [x, halfWidth * square(Math.cos(angle)), z];
    }).flat(),
  );
  return skin(points, sides, (ring) => rings[ring] !== rings[ring + 1]);
}

/** An outline in x, y, given a thickness about z = 0 and bevelled edges. */
export function plate(outline: readonly Pair[], thickness: number, bevel: number): BufferGeometry {
  const depth = thickness - 2 * bevel;
  return new ExtrudeGeometry(new Shape(outline.map((point) => new Vector2(...point))), {
    depth,
    bevelEnabled: bevel > 0,
    bevelSegments: 1,
    bevelThickness: bevel,
    bevelSize: bevel,
    bevelOffset: -bevel,
  }).translate(0, 0, -depth / 2);
}

export function gearOutline(radius: number, teeth: number): Pair[] {
  const root = radius * (1 - Math.min(0.25, 2.4 / teeth));
  return Array.from({ length: 4 * teeth }, (_, i) => {
    const angle = (2 * Math.PI * (Math.floor(i / 4) + [0, 0.14, 0.42, 0.56][i % 4])) / teeth;
    const reach = i % 4 === 1 || i % 4 === 2 ? radius : root;
    return [reach * Math.cos(angle), reach * Math.sin(angle)];
  });
}
