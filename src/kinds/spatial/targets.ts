import type * as z from "zod";
import { command, measure, nameField } from "./scene/component.js";
import type { Names } from "./scene/names.js";
import type { Handle } from "./world/handles.js";
import type { World } from "./world/world.js";

/** Declares measures and commands that name their target under its noun, as in `"rope": "sling"`. */
export function targeting<Noun extends string>(noun: Noun, title: string) {
  type Target = Handle<Noun>;
  const field: z.ZodRawShape = { [noun]: nameField(title) };
  const find = (name: unknown, names: Names): Target => names.find(noun, name as string, noun);
  return {
    measure: (kind: string, description: string, read: (world: World, target: Target) => number) =>
      measure(kind, description, field, (entry, names) => {
        const target = find(entry[noun], names);
        return (world) => read(world, target);
      }),
    /** `run` gets the values of `fields` alone, so it can hand them to the plain API as they are. */
    command: <Fields extends z.ZodRawShape>(
      type: string,
      description: string,
      fields: Fields,
      run: (
        world: World,
        target: Target,
        values: z.output<z.ZodObject<Fields>>,
        names: Names,
      ) => unknown,
    ) =>
      command<z.ZodRawShape>(type, description, { ...field, ...fields }, (entry, names, world) => {
        const { type: _, [noun]: name, ...values } = entry;
        return run(world, find(name, names), values as z.output<z.ZodObject<Fields>>, names);
      }),
  };
}
