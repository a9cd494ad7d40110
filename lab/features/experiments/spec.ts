/** From a form to the specification that it stands for. A faulty field throws, by its title. */
import type { ExperimentSpec } from "worldfork";
import type { Json } from "../../state/fields.js";
import { type Changes, type Field, readField } from "../../ui/field.js";
import { plannedPresets } from "./defaults.js";
import type { Form } from "./draft.js";
import { type OptionKey, readSeeds, SCENE_GOAL } from "./options.js";

/** The values of the fields that were typed in. */
export function readTyped(fields: readonly Field[], changes: Changes, owner = ""): Json {
  const typed = fields.filter(({ key }) => Object.hasOwn(changes, key));
  return Object.fromEntries(
    typed.map((field) => {
      const { value, error } = readField(field, changes);
      if (error) throw new Error(`${owner}${field.title}: ${error}`);
      return [field.key, value];
    }),
  );
}

function read({ fields, options }: Form, key: OptionKey): unknown {
  return readTyped([fields[key]], options)[key] ?? fields[key].default;
}

/** What a comparison and a fork share. */
function rulesOf(form: Form) {
  const metric = String(read(form, "metric"));
  return {
    variants: form.variants.map(({ name, fields, changes }) => ({
      label: name,
      ...readTyped(fields, changes, `${name}: `),
    })),
    maxFrames: Number(read(form, "maxFrames")) || undefined,
    goal: metric === SCENE_GOAL ? undefined : { metric, target: Number(read(form, "target")) },
    stopAtSuccess: Boolean(read(form, "stopAtSuccess")),
    equalWork: Number(read(form, "equalWork")) || undefined,
  };
}

export function comparisonSpec(form: Form): ExperimentSpec {
  return {
    scenes: form.isForAll ? plannedPresets() : undefined,
    seeds: readSeeds(String(read(form, "seeds"))),
    ...rulesOf(form),
  };
}

export function forkSpec(form: Form): ExperimentSpec {
  return { seeds: [Number(read(form, "seed"))], ...rulesOf(form), record: true };
}
