import * as z from "zod";
import { arenaSchema } from "./index.js";

/**
 * The clean form of a scene, in the draft that most editors know. Our own metadata would trip a
 * strict validator, so units move into the descriptions.
 */
export function sceneJsonSchema(): object {
  return z.toJSONSchema(arenaSchema, {
    target: "draft-7",
    io: "input",
    override({ jsonSchema: json }) {
      if (json.unit) json.description = `${json.description} Unit: ${json.unit}.`;
      if (Array.isArray(json.items)) json.minItems = json.maxItems = json.items.length;
      for (const key of ["unit", "expected", "rejectsNull"]) delete json[key];
    },
  });
}
