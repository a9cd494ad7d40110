/**
 * Hands trees of MJCF to MuJoCo's compiler, through files. The binding's other way, `MjSpec`, never
 * frees a parsed model, meshes included.
 */
import type { MjModel } from "@mujoco/mujoco";
import { messageOf } from "../../../core/errors.js";
import { guarded, type MuJoCo } from "../mujoco/runtime.js";
import type { Assembly } from "./assemble.js";
import { type Element, ModelFault } from "./element.js";
import { type Assets, stagedPath } from "./files/assets.js";
import { writeXml } from "./xml.js";

const MAIN = stagedPath("main.xml");
/** Each one costs a compilation. */
const MAX_UNREADABLE = 64;

/** MuJoCo caches assets by path and time, and every model uses the same paths. */
let models = 0;

const REWORDINGS: [RegExp, string][] = [
  [/\nElement (name )?'.*/g, ""],
  [/\b(MuJoCo |Loading |XML |engine )?error: |Schema violation: /gi, ""],
  [/( in \w+ file| file)? '\/tmp\/[^']*'/g, ""],
  [/^plugin (\S+) not found/, "the plugin $1 is not in MuJoCo's WebAssembly build, which has none"],
  [/\s+$/, ""],
  [/\.? *\n\s*/g, "; "],
];
/** Such a fault is in the element itself, and not in the file that it names. */
const OF_XML = /attribute|keyword|repeated name|default class|unrecognized/;

/** MuJoCo's message, without its wrapping, at the element that it blames. */
function faultOf(error: unknown, lines: readonly Element[], root: Element): ModelFault {
  const message = messageOf(error);
  // The binding keeps every error that it throws, and with it the whole stack trace.
  if (error instanceof Error) error.stack = "";
  const [, line] = /\bline (\d+)/.exec(message.slice(message.indexOf("\nElement"))) ?? [];
  const reason = REWORDINGS.reduce((text, [from, to]) => text.replace(from, to), message);
  return new ModelFault(lines[Number(line) - 1] ?? root, reason);
}

export class Compiler {
  private readonly time = 1000 * ++models;

  constructor(
    readonly mujoco: MuJoCo,
    private readonly assembly: Assembly,
    private readonly assets: Assets,
  ) {}

  /** The trees as they are now. `prepare` runs before each attempt. */
  compile(prepare = () => {}): MjModel {
    for (let unreadable = 0; ; unreadable++) {
      prepare();
      const outcome = this.attempt();
      if (!(outcome instanceof ModelFault)) return outcome;
      const element = outcome.subject as Element;
      const isOfFile = this.assets.readsFile(element) && !OF_XML.test(outcome.reason);
      if (!isOfFile || unreadable === MAX_UNREADABLE) throw outcome;
      this.assets.giveUp(element, outcome.reason);
    }
  }

  private attempt(): MjModel | ModelFault {
    const { mujoco } = this;
    const { root, submodels } = this.assembly;
    const lines: Element[] = [];
    const files = new Map<string, Uint8Array | string>(this.assets.contents);
    // Each is listed before the model that names it, whose text needs its path.
    for (const [asset, submodel] of submodels) {
      asset.attributes.file = stagedPath(`${files.size}.xml`);
      files.set(asset.attributes.file, writeXml(submodel, lines));
    }
    files.set(MAIN, writeXml(root, lines));
    for (const [path, content] of files) {
      mujoco.FS.writeFile(path, content, { canOwn: true });
      mujoco.FS.utime(path, this.time, this.time);
    }
    try {
      return guarded(mujoco, () => mujoco.MjModel.from_xml_path(MAIN));
    } catch (error) {
      return faultOf(error, lines, root);
    } finally {
      for (const path of files.keys()) mujoco.FS.unlink(path);
    }
  }
}
