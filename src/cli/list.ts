import { importPlugins } from "../core/plugin-loader.js";
import { loadScene } from "../load.js";
import { listPlanners } from "../planners/catalogue.js";
import { listPresets } from "../presets.js";
import { listPolicies } from "../runs/policy.js";
import { print, printJson, table } from "./output.js";
import { pluginUrls } from "./scene-file.js";

export async function list(options: { plugin?: string[]; json?: boolean }): Promise<void> {
  const scenes = listPresets();
  const planners = listPlanners({ plugins: await importPlugins(pluginUrls(options.plugin)) });
  const policies = listPolicies(await loadScene("ladder"));
  if (options.json) return printJson({ scenes, planners, policies });
  print("Scenes");
  print(table(scenes.map(({ name, kind, description }) => [name, kind, description])));
  print("\nPlanners");
  print(table(planners.map(({ id, description }) => [id, description])));
  print("\nPolicies, for locomotion by gait orders");
  print(table(policies.map(({ id, description }) => [id, description])));
}
