/** Models against the colliders that they stand for. They need no picture, so this runs in Node. */
import { Box3, Matrix4, Vector3 } from "three";
import { describe, expect, test } from "vitest";
import { createBatch, loadScene, presetSource } from "worldfork";
import { Figure } from "../../lab/kinds/locomotion/view/figure.ts";
import { CharacterMeshes } from "../../lab/kinds/spatial/view/character.ts";
import { propGeometry, propOf } from "../../lab/kinds/spatial/view/props.ts";
import { GroundMarks } from "../../lab/render/ground-marks.ts";
import { Materials } from "../../lab/render/materials.ts";
import { THEMES } from "../../lab/render/theme.ts";

const materials = new Materials();
const theme = THEMES.futuristic;

/** Around every vertex of every instance. */
function boundsOf(meshes) {
  const [bounds, matrix, point] = [new Box3(), new Matrix4(), new Vector3()];
  for (const mesh of meshes) {
    const { position } = mesh.geometry.attributes;
    mesh.updateMatrix();
    for (let slot = 0; slot < mesh.count; slot++) {
      mesh.getMatrixAt(slot, matrix);
      matrix.premultiply(mesh.matrix);
      for (let at = 0; at < position.count; at++)
        bounds.expandByPoint(point.fromBufferAttribute(position, at).applyMatrix4(matrix));
    }
  }
  return bounds;
}

const box = (...size) => [{ kind: "box", size }, size];

test.each([
  ["crate", "dynamic", ...box(2, 1, 0.5)],
  ["container", "fixed", ...box(1.6, 1.2, 5)],
  ["girder", "fixed", ...box(9, 0.4, 0.3)],
  ["girder", "fixed", ...box(0.4, 9, 0.3)],
  ["girder", "fixed", ...box(0.4, 0.3, 9)],
  ["tree", "fixed", { kind: "cone", radius: 1.5, height: 6 }, [3, 6, 3]],
  ["tree", "fixed", ...box(1, 2, 3)],
  ["target", "fixed", { kind: "cylinder", radius: 1, height: 0.1 }, [2, 0.1, 2]],
  [undefined, "kinematic", ...box(2, 0.3, 3)],
  [undefined, "kinematic", { kind: "cylinder", radius: 2, height: 0.3 }, [4, 0.3, 4]],
  [undefined, "dynamic", { kind: "sphere", radius: 0.5 }, [1, 1, 1]],
])("a model fills its collider: %s, %s, %j", (look, type, shape, size) => {
  // A quarter turn about y swaps x and z.
  const pose = { position: [1, 2, 3], rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2] };
  const body = { name: "it", look, type, colliders: [{ shape, ...pose }] };
  const geometry = propGeometry(propOf(body, "plain"), body, "plain", theme);
  const { min, max } = new Box3().setFromBufferAttribute(geometry.attributes.position);
  for (const [axis, side] of size.toReversed().entries()) {
    for (const reach of [
      max.getComponent(axis) - pose.position[axis],
      pose.position[axis] - min.getComponent(axis),
    ])
      expect(Math.abs(reach / (side / 2) - 1)).toBeLessThan(0.1);
  }
});

describe("a character's figure", () => {
  function boundsIn(stance, { height = 1.8, time = 0, vx = 0 } = {}) {
    const character = { body: 0, color: materials.solid.color, radius: height / 6, height };
    const figures = new CharacterMeshes([character], theme, materials);
    const bodies = [{ x: 0, y: height / 2, z: 0, vx, vy: 0, vz: 0 }];
    figures.update({ bodies, characters: [{ facing: 0, grounded: true, ...stance }] }, time);
    return boundsOf(figures.root.children);
  }

  test.each([
    [1.8, 0, 0],
    [1.8, 0, 4],
    [1.8, 0.7, 1],
    [1.8, 1.2, 0],
    [0.6, 0.2, 2],
  ])(
    "%s m tall, crouched by %s m, at %s m/s, reaches from the ground to its capsule's top",
    (height, crouch, pace) => {
      for (const time of [0, 0.1, 0.2]) {
        const { min, max } = boundsIn({ crouch, pace }, { height, time });
        expect(Math.abs(min.y)).toBeLessThan(0.02);
        expect(max.y).toBeLessThan(height - crouch + 0.01);
        expect(max.y).toBeGreaterThan(0.9 * (height - crouch));
      }
    },
  );

  test("strides when it walks, and not when it is carried", async () => {
    const standing = boundsIn({ pace: 0 });
    expect(boundsIn({ pace: 0 }, { vx: 3, time: 0.2 })).toEqual(standing);
    expect(boundsIn({ pace: 3 }).max.z).toBeGreaterThan(standing.max.z + 0.1);
    // A recording of the first release tells only how its body moves.
    expect(boundsIn({}, { vx: 3 })).toEqual(boundsIn({ pace: 3 }));

    const source = presetSource("obstacle-course");
    source.characters[0].position = [2.4, 3.32, 0];
    const batch = await createBatch(await loadScene(source));
    batch.step([0, 0, 0], 100);
    const ferried = batch.inspect(0);
    expect(ferried.bodies.at(-1).vx).toBeGreaterThan(1);
    expect(ferried.characters[0].pace).toBe(0);
    batch.step([0, 0.25, 0], 20);
    expect(batch.inspect(0).characters[0].pace).toBeCloseTo(1);
    batch.dispose();
  });
});

test.each(["cheetah", "hopper"])(
  "the %s's head and tail stay above the ground however it lies",
  async (name) => {
    const [body] = (await loadScene(name)).spec.stages;
    const figure = new Figure(body, theme, materials);
    const [{ halfLength, radius }] = figure.links;
    const ends = figure.root.children.slice(body.links.length);
    expect(ends).toHaveLength(name === "cheetah" ? 2 : 1);
    for (let turn = 0; turn < 16; turn++) {
      const angle = (turn * Math.PI) / 8;
      const torso = { x: 0, y: radius + halfLength * Math.abs(Math.cos(angle)), vy: 2, angle };
      const world = { bodies: body.links.map(() => torso) };
      figure.update(world, new GroundMarks(), { layers: { clean: true } });
      expect(boundsOf(ends).min.y, `at ${turn}/16 of a turn`).toBeGreaterThan(-0.01);
    }
  },
);
