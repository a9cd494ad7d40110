/** The arena's part of the Setup and Rewards panels. Titles, help and ranges come from the schemas. */
import {
  type Adjustments,
  type ArenaScene,
  adjustScene,
  agentCatalogue,
  type RewardTerm,
  readAdjustments,
} from "worldfork/arena";
import * as z from "zod";
import {
  adjustmentsSchema,
  arenaSchema,
  describeSettings,
  fullRewards,
  multiplier,
  TERMS_OFF,
} from "#lab-support";
import { type RunField, writeInto } from "../../state/fields.js";
import { type Changes, readField } from "../../ui/field.js";
import { words } from "../../ui/format.js";

const ADJUSTMENTS = describeSettings(adjustmentsSchema);
const PHYSICS = describeSettings(arenaSchema.shape.physics.unwrap());
const OTHERS = describeSettings(
  z.object({ multiplier, keep: arenaSchema.shape.keep_delivered_rocks }),
);
const REWARDS = describeSettings(
  fullRewards.extend({ full_reward: arenaSchema.shape.cargo.unwrap().shape.full_reward }),
);
const MIXED = "custom";

function adjustment(name: keyof Adjustments, group: string, value: RunField["default"]): RunField {
  return {
    ...ADJUSTMENTS[name],
    key: `scene.${name}`,
    panel: "setup",
    group,
    default: value,
    common: true,
    last: name.endsWith("Count"),
    write: (source, wanted) => adjustScene(source, { [name]: wanted }),
  };
}

/** Left to itself, flight mode goes by the vehicles, so each that would change it says so. */
function vehicleType(
  { looks, spec }: ArenaScene,
  present: Adjustments,
  changes: Changes,
): RunField {
  const { vehicleType: type = MIXED } = present;
  const isAuto = (changes["scene.flight"] ?? present.flight) === "auto";
  const known = Object.entries(agentCatalogue()).map(([name, { label = name, physics }]) => {
    const flies = physics?.flight_capable === true;
    const differs = isAuto && flies !== spec.flight;
    return [name, differs ? `${label} (turns gravity ${flies ? "on" : "off"})` : label];
  });
  const own = looks.bodies.find(({ agentType }) => agentType === type)?.label;
  const labels = { ...Object.fromEntries(known), [type]: own ?? "Mixed / custom" };
  return {
    ...adjustment("vehicleType", "Vehicles", type),
    options: Object.keys(labels),
    labels,
  };
}

function multiplierFields(byType: Adjustments["actionMultipliers"]): RunField[] {
  const several = Object.keys(byType).length > 1;
  return Object.entries(byType).flatMap(([type, factors]) =>
    Object.entries(factors).map(
      ([channel, factor]): RunField => ({
        ...OTHERS.multiplier,
        key: `scene.multiplier.${type}.${channel}`,
        panel: "setup",
        group: "Action multipliers",
        title: words(several ? `${type || "untyped"}: ${channel}` : channel),
        default: factor,
        slider: true,
        write: (source, value) =>
          adjustScene(source, { actionMultipliers: { [type]: { [channel]: Number(value) } } }),
      }),
    ),
  );
}

function rockFields({ spec }: ArenaScene, present: Adjustments): RunField[] {
  if (present.rockCount === 0) return [];
  return [
    adjustment("rockCount", "Rocks", present.rockCount),
    adjustment("rockSize", "Rocks", present.rockSize),
    adjustment("rockWeight", "Rocks", present.rockWeight),
    {
      ...OTHERS.keep,
      key: "scene.keepRocks",
      panel: "setup",
      group: "Rocks",
      default: spec.keepDeliveredRocks,
      common: true,
      write: (source, value) => ({ ...source, keep_delivered_rocks: value }),
    },
  ];
}

function physicsFields({ spec }: ArenaScene, present: Adjustments): RunField[] {
  const group = "World physics";
  const physics = (key: string, name: string, value: RunField["default"]): RunField => ({
    ...PHYSICS[name],
    key: `scene.${key}`,
    panel: "setup",
    group,
    default: value,
    write: writeInto("physics", name),
  });
  const flight = adjustment("flight", group, present.flight);
  return [
    { ...flight, labels: { auto: "Auto", on: "On", off: "Off" } },
    { ...physics("lethalWalls", "lethal_walls", spec.lethalWalls), common: true },
    physics("lethalBodies", "lethal_bodies", spec.lethalBodies),
    physics("substeps", "substeps", spec.substeps),
    physics("solverPasses", "solver_iterations", spec.solverIterations),
  ];
}

/** The terms that the task counts, and that have something in the scene to pay for. */
export function possibleTerms({
  spec,
  rewardTerms,
}: ArenaScene): { name: RewardTerm; title: string }[] {
  const hasRocks = spec.bodies.some(({ cargo }) => cargo);
  const needs: Partial<Record<RewardTerm, unknown>> = {
    catch: hasRocks,
    hooked_rock_distance: hasRocks,
    pickup: spec.pickups.length,
    delivery: hasRocks || spec.tanks,
    gate: spec.gates.length,
    full_reward: spec.tanks,
  };
  const builtIn = rewardTerms.slice(0, rewardTerms.length - spec.extensions.length) as RewardTerm[];
  return builtIn
    .filter((term) => !TERMS_OFF[spec.task].includes(term) && (!(term in needs) || needs[term]))
    .map((name) => ({ name, title: REWARDS[name].title ?? name }));
}

function rewardFields(scene: ArenaScene): RunField[] {
  return possibleTerms(scene).map(({ name }) => ({
    ...REWARDS[name],
    key: `reward.${name}`,
    panel: "rewards",
    group: name.endsWith("collision") ? "Penalties" : "Rewards",
    default: scene.spec.rewards[name],
    common: true,
    write: writeInto(name === "full_reward" ? "cargo" : "rewards", name),
  }));
}

export function arenaFields(scene: ArenaScene, changes: Changes): RunField[] {
  const present = readAdjustments(scene.source);
  const type = vehicleType(scene, present, changes);
  const chosen = String(readField(type, changes).value);
  const fleet =
    chosen === type.default
      ? present
      : readAdjustments(adjustScene(scene.source, { vehicleType: chosen }));
  return [
    type,
    adjustment("vehicleCount", "Vehicles", present.vehicleCount),
    ...rockFields(scene, present),
    ...physicsFields(scene, present),
    ...multiplierFields(fleet.actionMultipliers),
    ...rewardFields(scene),
  ];
}
