/** From a scene's keys, with its files embedded, to MuJoCo's compiled model. */
import type { MjModel } from "@mujoco/mujoco";
import { messageOf } from "../../../core/errors.js";
import { show } from "../../../core/problems.js";
import type { Findings } from "../../../core/validate.js";
import type { MuJoCo } from "../mujoco/runtime.js";
import { Assembler } from "./assemble.js";
import { Compiler } from "./compiler.js";
import { atPlace, ModelFault, type Warn } from "./element.js";
import { Assets } from "./files/assets.js";
import { sizeOf, textOf } from "./files/stored.js";
import { checkCount, checkLimits, limitArena, MAX_BYTES, MIB } from "./limits.js";
import { applyOptions } from "./options.js";
import type { WrittenModel } from "./schema.js";
import { showBareCollisions } from "./urdf/links.js";
import { rigRobot } from "./urdf/rig.js";
import { checkJointNames } from "./urdf/settings.js";
import { warnOfLooseFlexes, warnOfLostOptions } from "./warnings.js";

function mainTextOf({ model, xml, files = {} }: WrittenModel, findings: Findings) {
  if ((model === undefined) === (xml === undefined)) {
    const found = model === undefined ? "nothing" : 'both "model" and "xml"';
    findings.error(["model"], `found ${found}; expected a file in "model", or its text in "xml"`);
  } else if (Object.values(files).reduce((sum, file) => sum + sizeOf(file), 0) > MAX_BYTES) {
    findings.error(["files"], `they come to more than the limit of ${MAX_BYTES / MIB} MiB`);
  } else {
    try {
      return xml ?? textOf(new Map(Object.entries(files)).get(model as string));
    } catch (error) {
      findings.error(["model"], `cannot read ${show(model)}: ${messageOf(error)}`);
    }
  }
  return undefined;
}

function build(
  mujoco: MuJoCo,
  text: string,
  written: WrittenModel,
  findings: Findings,
  warn: Warn,
) {
  const files = new Map(Object.entries(written.files ?? {}));
  const settings = written.urdf ?? {};
  const assembly = new Assembler(files, warn).assemble(text, written.model ?? "", settings);
  const { root, submodels, urdfs } = assembly;
  const urdf = urdfs.get(root);
  if (written.urdf && !urdf) findings.warn(["urdf"], "ignored, since the model is MJCF");
  if (urdf && !checkJointNames(settings, urdf.driven, findings)) return undefined;

  const assets = new Assets(files);
  for (const model of [root, ...submodels.values()]) assets.add(model, urdfs.has(model));
  checkLimits(root, submodels, assets);
  limitArena(root, warn);
  applyOptions(root, written.options);
  warnOfLostOptions(assembly, warn);
  warnOfLooseFlexes(root, warn);

  const compiler = new Compiler(mujoco, assembly, assets);
  if (urdf) rigRobot(compiler, urdf, settings, written.simplify?.meshes === "box", warn);
  const model = compiler.compile(() => {
    for (const translated of urdfs.keys()) showBareCollisions(translated);
  });
  assets.warnOfOmissions(warn);
  try {
    // A joint's type may come from its class, and a flex's points from a file.
    checkCount(root, "bodies", model.nbody - 1);
    checkCount(root, "degrees of freedom", model.nv);
    return model;
  } catch (error) {
    model.delete();
    throw error;
  }
}

/** Undefined once `findings` has an error. The caller must delete the result. */
export function compileModel(
  mujoco: MuJoCo,
  written: WrittenModel,
  findings: Findings,
): MjModel | undefined {
  const text = mainTextOf(written, findings);
  if (text === undefined) return undefined;
  const path = [written.xml === undefined ? "model" : "xml"];
  const warn: Warn = ({ place }, message) => findings.warn(path, atPlace(place, message));
  try {
    return build(mujoco, text, written, findings, warn);
  } catch (error) {
    if (!(error instanceof ModelFault)) throw error;
    findings.error(path, error.message);
    return undefined;
  }
}
