import { count, FAILED, oneLine, print, printJson } from "./output.js";
import { openScene, reportFindings } from "./scene-file.js";

interface CheckOptions {
  strict?: boolean;
  plugin?: string[];
  json?: boolean;
}

export async function check(file: string, options: CheckOptions): Promise<void> {
  const opened = await openScene(file, options.plugin);
  const { scene } = opened;
  const errors = options.strict ? [...opened.errors, ...opened.warnings] : opened.errors;
  const warnings = options.strict ? [] : opened.warnings;
  const valid = errors.length === 0;
  if (!valid) process.exitCode = FAILED;
  if (options.json) return printJson({ file, valid, errors, warnings });

  reportFindings(file, { ...opened, errors, warnings });
  if (!scene || !valid) return print(oneLine(`${file}: ${count(errors.length, "error")}`));
  const facts = [count(scene.agents.length, "agent"), count(scene.channels.length, "channel")];
  if (warnings.length > 0) facts.push(count(warnings.length, "warning"));
  print(oneLine(`${file}: valid ${scene.kind} scene "${scene.name}", ${facts.join(", ")}`));
}
