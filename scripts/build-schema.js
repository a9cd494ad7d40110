// Writes the JSON Schema of scenes, for editors and for other languages.
import { writeFileSync } from "node:fs";
import { sceneJsonSchema } from "../dist/arena/schema/json-schema.js";

writeFileSync(
  new URL("../dist/scene.schema.json", import.meta.url),
  `${JSON.stringify(sceneJsonSchema(), null, 2)}\n`,
);
