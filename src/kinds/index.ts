/** Where the kinds of scene are wired in. Each is loaded when it is first used. */
import { Problem } from "../core/errors.js";
import { toJsonSchema } from "../core/json-schema.js";
import { problemsError, show } from "../core/problems.js";
import { isRecord } from "../core/validate.js";

/** A kind's module exports `createScene(source, plugins)` and its Zod `schema`. */
const MODULES = {
  arena: () => import("./arena/scene.js"),
  locomotion: () => import("./locomotion/scene.js"),
  spatial: () => import("./spatial/scene/index.js"),
};

export type Kind = keyof typeof MODULES;
type KindModule<K extends Kind = Kind> = Awaited<ReturnType<(typeof MODULES)[K]>>;
/** A compiled scene. Its `kind` field tells which. */
export type AnyScene<K extends Kind = Kind> = Awaited<ReturnType<KindModule<K>["createScene"]>>;

export const KINDS = Object.keys(MODULES) as readonly Kind[];

export function importKind(kind: Kind): Promise<KindModule> {
  return MODULES[kind]();
}

/** The kind that a scene's JSON names, which must be `wanted` if that is given. */
export function kindOf(source: unknown, wanted?: Kind): Kind {
  const named = (isRecord(source) ? source.kind : undefined) ?? "arena";
  const allowed = KINDS.filter((kind) => kind === (wanted ?? kind));
  const kind = allowed.find((candidate) => candidate === named);
  if (kind) return kind;
  const expected = (wanted ? [wanted] : KINDS).map(show).join(" or ");
  const problem = new Problem("kind", `found ${show(named)}; expected ${expected}`);
  throw problemsError("INVALID_SCENE", "The scene", [problem]);
}

/** The JSON Schema of one kind's scene files. It covers keys and ranges, but not geometry. */
export async function sceneSchema(kind: Kind): Promise<object> {
  return toJsonSchema((await importKind(kindOf({ kind }))).schema);
}
