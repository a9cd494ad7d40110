// Writes the JSON Schema of each kind of scene and of each other JSON file, for editors.
import { mkdirSync, writeFileSync } from "node:fs";
import { toJsonSchema } from "../dist/core/json-schema.js";
import { specSchema } from "../dist/experiments/spec.js";
import { KINDS, sceneSchema } from "../dist/kinds/index.js";
import { assetSchema } from "../dist/kinds/spatial/destruction/asset.js";
import { profileSchema } from "../dist/kinds/spatial/ragdolls/profile.js";
import { skeletonSchema } from "../dist/kinds/spatial/ragdolls/skeleton.js";

const folder = new URL("../dist/schemas/", import.meta.url);
mkdirSync(folder, { recursive: true });
const write = (name, schema) =>
  writeFileSync(new URL(`${name}.json`, folder), `${JSON.stringify(schema, null, 2)}\n`);
for (const kind of KINDS) write(kind, await sceneSchema(kind));
write("ragdoll", toJsonSchema(profileSchema));
write("skeleton", toJsonSchema(skeletonSchema));
write("experiment", toJsonSchema(specSchema));
write("destructible", toJsonSchema(assetSchema));
