/** The registry of the kinds of scene. Each is loaded when it is first used. */
import { Problem } from "../core/errors.js";
import { toJsonSchema } from "../core/json-schema.js";
import type { KindDefinition, KindScene } from "../core/kind.js";
import { problemsError, show } from "../core/problems.js";
import { isRecord } from "../core/validate.js";

type Registry<Scenes extends Record<keyof Scenes, KindScene>> = {
  [K in keyof Scenes]: () => Promise<{ kind: KindDefinition<Scenes[K]> }>;
};

/** The compiler refuses a module that lacks a member, or whose scenes name another kind. */
const register = <Scenes extends { [K in keyof Scenes]: KindScene & { kind: K } }>(
  modules: Registry<Scenes>,
) => modules;

const MODULES = register({
  arena: () => import("./arena/kind.js"),
  locomotion: () => import("./locomotion/kind.js"),
  spatial: () => import("./spatial/kind.js"),
  robot: () => import("./robot/kind.js"),
});

/** Of a scene that names none. */
const DEFAULT_KIND: Kind = "arena";

export type Kind = keyof typeof MODULES;
type KindModule<K extends Kind> = Awaited<ReturnType<(typeof MODULES)[K]>>["kind"];
/** A compiled scene. Its `kind` field tells which. */
export type AnyScene<K extends Kind = Kind> = Awaited<ReturnType<KindModule<K>["createScene"]>>;

export const KINDS = Object.keys(MODULES) as readonly Kind[];

/** The result must only be given scenes and worlds of that kind. */
export async function importKind(name: string): Promise<KindDefinition> {
  return (await MODULES[kindOf({ kind: name })]()).kind as unknown as KindDefinition;
}

/** The kind that a scene's JSON names, which must be `wanted` if that is given. */
export function kindOf(source: unknown, wanted?: Kind): Kind {
  const { kind: given, bodies, model, xml } = isRecord(source) ? source : {};
  if (!given && !bodies && (model || xml)) {
    const problem = new Problem("kind", 'found nothing; a scene with a model needs "robot" here');
    throw problemsError("INVALID_SCENE", "The scene", [problem]);
  }
  const named = given ?? DEFAULT_KIND;
  const allowed = KINDS.filter((kind) => kind === (wanted ?? kind));
  const kind = allowed.find((candidate) => candidate === named);
  if (kind) return kind;
  const expected = (wanted ? [wanted] : KINDS).map(show).join(" or ");
  const problem = new Problem("kind", `found ${show(named)}; expected ${expected}`);
  throw problemsError("INVALID_SCENE", "The scene", [problem]);
}

/** The JSON Schema of one kind's scene files. It covers keys and ranges, but not geometry. */
export async function sceneSchema(kind: Kind): Promise<object> {
  return toJsonSchema((await importKind(kind)).schema);
}

/** The scene that a bare model file stands for; its reader explains the last two formats. Else undefined. */
export function sceneOfFile(name: string): object | undefined {
  return /\.(xml|mjcf|urdf|xacro|sdf)$/i.test(name) ? { kind: "robot", model: name } : undefined;
}
