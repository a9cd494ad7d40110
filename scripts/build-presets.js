// Copies scenes/*.json into a module, so that presets load in browsers as they do in Node.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const folder = new URL("../scenes/", import.meta.url);
const DIFFICULTIES = ["Easy", "Medium", "Hard"];

const read = (path) => readFileSync(new URL(path, folder), "utf8");

/** A robot's preset is one file of XML, which goes inside it as `loadScene` would put it there. */
const withModel = (scene) =>
  scene.model ? { ...scene, files: { [scene.model]: read(scene.model) } } : scene;

const presets = readdirSync(folder)
  .filter((file) => file.endsWith(".json"))
  .map((file) => file.slice(0, -".json".length))
  .sort()
  .map((name) => [name, withModel(JSON.parse(read(`${name}.json`)))])
  .sort(([, a], [, b]) => rank(a) - rank(b))
  .map(([name, scene]) => ({
    name,
    kind: scene.kind ?? "arena",
    title: scene.name,
    description: scene.description,
    json: JSON.stringify(scene),
  }));

/** Scenes that are no circuits come first. */
function rank(scene) {
  return DIFFICULTIES.indexOf(scene.circuit?.difficulty);
}

writeFileSync(
  new URL("../src/presets.generated.ts", import.meta.url),
  `// Written by scripts/build-presets.js.\nexport const PRESETS = ${JSON.stringify(presets, null, 2)};\n`,
);
