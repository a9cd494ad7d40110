// Writes the JSON Schema of each kind of scene, for editors and for other languages.
import { mkdirSync, writeFileSync } from "node:fs";
import { KINDS, sceneSchema } from "../dist/kinds.js";

const folder = new URL("../dist/schemas/", import.meta.url);
mkdirSync(folder, { recursive: true });
for (const kind of KINDS) {
  const text = JSON.stringify(await sceneSchema(kind), null, 2);
  writeFileSync(new URL(`${kind}.json`, folder), `${text}\n`);
}
