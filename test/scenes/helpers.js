import { expect } from "vitest";
import { loadScene, WorldforkError } from "worldfork";

export const VEHICLE = { position: [10, 10], controlled: true };

/** A scene of one vehicle in the default rectangle, with some keys replaced. */
export function sceneWith(keys) {
  return { bodies: [VEHICLE], ...keys };
}

export async function specOf(keys) {
  return (await loadScene(sceneWith(keys))).spec;
}

export async function refusalOf(source) {
  const error = await loadScene(source).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(WorldforkError);
  expect(error.code).toBe("INVALID_SCENE");
  return error;
}

/** The errors of a scene, each as "path: message". */
export async function errorsOf(keys) {
  return (await refusalOf(sceneWith(keys))).problems.map(String);
}

export function square(x, y, side) {
  return [
    [x, y],
    [x + side, y],
    [x + side, y + side],
    [x, y + side],
  ];
}

/** A ring around a centre, with one radius for each of its evenly spaced points. */
export function star([x, y], radii) {
  return radii.map((radius, index) => {
    const angle = (2 * Math.PI * index) / radii.length;
    return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
  });
}

/** Matches numbers to nine decimals, in lists of any depth. */
export function near(value) {
  return Array.isArray(value) ? value.map(near) : expect.closeTo(value, 9);
}
