import { readJson } from "../core/json.js";
import { isRecord } from "../core/validate.js";
import { count, FAILED, oneLine, print, printJson } from "./output.js";
import {
  type Allowance,
  allowanceOf,
  type LoadFlags,
  type OpenedScene,
  openScene,
  readNamed,
  reportFindings,
} from "./scene-file.js";

interface CheckOptions extends LoadFlags {
  strict?: boolean;
  json?: boolean;
}

interface Checked extends OpenedScene {
  /** What the file is, if it has no errors. */
  facts: string[];
}

/** Empty for what is no JSON object, whose faults the reader of scenes reports. */
function fieldsOf(bytes: Uint8Array | undefined): Record<string, unknown> {
  try {
    const value = bytes && readJson(bytes).value;
    return isRecord(value) ? value : {};
  } catch {
    return {};
  }
}

async function examine(file: string, allowance: Allowance): Promise<Checked> {
  const bytes = await readNamed(file);
  const fields = fieldsOf(bytes);
  if (bytes && (fields.kind === "destructible" || "chunks" in fields)) {
    return (await import("./fracture.js")).checkAssetFile(bytes);
  }
  // No scene has these keys, and every experiment has both.
  if (bytes && ("variants" in fields || "seeds" in fields)) {
    return (await import("./experiment-file.js")).checkExperiment(file, bytes, allowance);
  }
  if (bytes && ["bones", "skeleton", "total_mass"].some((key) => key in fields)) {
    return (await import("./ragdoll-file.js")).checkRagdoll(bytes);
  }
  const opened = await openScene(file, allowance, bytes);
  if (!opened.scene) return { ...opened, facts: [] };
  const { kind, name, agents, channels, engine } = opened.scene;
  const sizes = [count(agents.length, "agent"), count(channels.length, "channel")];
  return {
    ...opened,
    facts: [`${kind} scene "${name}"`, ...sizes, ...(engine ? [`engine ${engine}`] : [])],
  };
}

export async function check(file: string, options: CheckOptions): Promise<void> {
  const { facts, ...opened } = await examine(file, allowanceOf(options));
  const errors = options.strict ? [...opened.errors, ...opened.warnings] : opened.errors;
  const warnings = options.strict ? [] : opened.warnings;
  const valid = errors.length === 0;
  if (!valid) process.exitCode = FAILED;
  const { engine, engineReasons } = opened.scene ?? {};
  if (options.json) return printJson({ file, valid, errors, warnings, engine, engineReasons });

  reportFindings(file, { ...opened, errors, warnings });
  if (!valid) return print(oneLine(`${file}: ${count(errors.length, "error")}`));
  if (warnings.length > 0) facts.push(count(warnings.length, "warning"));
  print(oneLine(`${file}: valid ${facts.join(", ")}`));
  if (!engineReasons?.length) return;
  print("The faster, compiled engine does not cover:");
  for (const reason of engineReasons) print(`  ${oneLine(reason)}`);
  print('The scene\'s "simplify" or "options" may remove these; see docs/robot-engines.md.');
}
