import type { MjModel } from "@mujoco/mujoco";
import { messageOf } from "../../../core/errors.js";
import type { Findings } from "../../../core/validate.js";
import { guarded, type MuJoCo } from "../mujoco/runtime.js";
import type { WrittenModel } from "./schema.js";

/** Undefined once `findings` has an error. The caller must delete the result. */
export function compileModel(
  mujoco: MuJoCo,
  written: WrittenModel,
  findings: Findings,
): MjModel | undefined {
  try {
    return guarded(mujoco, () => mujoco.MjModel.from_xml_string(written.xml ?? ""));
  } catch (error) {
    findings.error(["xml"], messageOf(error));
    return undefined;
  }
}
