/** The fields of a robot's Setup and Rewards panels. */
import type { RobotScene } from "worldfork";
import { describeSettings, simplifyField, urdfField } from "#lab-support";
import { type Json, type RunField, writeInto } from "../../state/fields.js";
import type { Changes } from "../../ui/field.js";
import { words } from "../../ui/format.js";
import { isUrdf } from "./models.js";

const NO_KEYFRAME = "(none)";
const MAX_WEIGHT = 1e6;
const PAID = { second: "per second", change: "by its change", end: "once, at the end" };

/** From zero to a round number that is at least twice `value`, on its side of zero. */
export function spanAround(value: number): [low: number, high: number] {
  if (value === 0) return [-1, 1];
  const decade = 10 ** Math.floor(Math.log10(Math.abs(value)));
  const factor = [2, 5, 10].find((round) => round * decade >= 2 * Math.abs(value)) ?? 20;
  const end = Number((factor * decade).toPrecision(1));
  return value < 0 ? [-end, 0] : [0, end];
}

const URDF = describeSettings(urdfField.pick({ actuators: true, free_base: true, floor: true }));

function urdfFields({ source }: RobotScene, changes: Changes): RunField[] {
  if (!isUrdf(source)) return [];
  const given = (source.urdf ?? {}) as Json;
  const isFree = (changes["scene.free_base"] ?? String(given.free_base)) === "true";
  const defaults = {
    actuators: String(given.actuators ?? "position"),
    free_base: given.free_base === true,
    floor: Boolean(given.floor ?? isFree),
  };
  return Object.entries(defaults).map(([name, value]) => ({
    ...URDF[name],
    key: `scene.${name}`,
    panel: "setup",
    group: "Model",
    default: value,
    labels: { position: "Servos", torque: "Motors" },
    common: true,
    write: writeInto("urdf", name),
  }));
}

const SIMPLIFY = describeSettings(simplifyField.pick({ self_collision: true, meshes: true }));

/** The two that most often bring a model onto the compiled engine. */
function simplifyFields({ source, engineReasons }: RobotScene): RunField[] {
  // A URDF may only get its contacts from the fields above.
  if (engineReasons.length === 0 && !source.simplify && !isUrdf(source)) return [];
  const { self_collision = true, meshes = "hull" } = (source.simplify ?? {}) as Json;
  const defaults = { self_collision: Boolean(self_collision), meshes: String(meshes) };
  return Object.entries(defaults).map(([name, value]) => ({
    ...SIMPLIFY[name],
    key: `scene.${name}`,
    panel: "setup",
    group: "Model",
    default: value,
    labels: { hull: "Convex hulls", box: "Boxes" },
    common: true,
    write: writeInto("simplify", name),
  }));
}

function keyframeFields({ keyframes: names, source }: RobotScene): RunField[] {
  if (names.length === 0) return [];
  const keyframes = names.map((name, index) => name || String(index));
  const { keyframe = NO_KEYFRAME } = source;
  return [
    {
      key: "scene.keyframe",
      panel: "setup",
      group: "Model",
      title: "Start keyframe",
      description: "One of the poses that the model names, to start in.",
      default: typeof keyframe === "number" ? keyframes[keyframe] : String(keyframe),
      options: [NO_KEYFRAME, ...keyframes],
      labels: { [NO_KEYFRAME]: "None" },
      common: true,
      write({ keyframe: _, ...json }, value) {
        const index = keyframes.indexOf(String(value));
        return index < 0 ? json : { ...json, keyframe: names[index] || index };
      },
    },
  ];
}

function weightFields({ rewards }: RobotScene): RunField[] {
  return rewards.map(({ name, weight, per, text }) => ({
    key: `reward.${name}`,
    panel: "rewards",
    group: weight < 0 ? "Costs" : "Rewards",
    title: words(name),
    description: `Times \`${text}\`, paid ${PAID[per]}.`,
    default: weight,
    min: -MAX_WEIGHT,
    max: MAX_WEIGHT,
    span: spanAround(weight),
    common: true,
    write(json, value) {
      const terms = json.rewards as Record<string, Json>;
      return { ...json, rewards: { ...terms, [name]: { ...terms[name], weight: value } } };
    },
  }));
}

export function fields(scene: RobotScene, changes: Changes): RunField[] {
  return [
    ...urdfFields(scene, changes),
    ...keyframeFields(scene),
    ...simplifyFields(scene),
    ...weightFields(scene),
  ];
}
