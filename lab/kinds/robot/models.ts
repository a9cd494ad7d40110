/** MJCF and URDF files among others, and the files that a robot's scene carries. */
import { isRecord } from "#lab-support";
import { baseNameOf, resolvePath } from "../../features/files/folder.js";
import type { Json } from "../../state/fields.js";
import type { ModelFiles } from "../../state/kind.js";

const COMMENT = /<!--[\s\S]*?-->/g;
const USED_FILE = /<(?:include|model)\s[^>]*?\bfile\s*=\s*["']([^"']+)/g;

const rootOf = (text: string): string | undefined => /<([\w:.-]+)/.exec(text)?.[1];

/** Not a `package.xml`, a launch file, or a list of materials that nothing includes. */
function isModel(text: string): boolean {
  const root = rootOf(text);
  if (root === "robot") return /<link[\s>]/.test(text);
  return root === "mujoco" && /<(worldbody|include)[\s>]/.test(text);
}

function find(files: ReadonlyMap<string, string>): string[] {
  const texts = [...files].map(([path, text]) => [path, text.replace(COMMENT, "")]);
  const used = new Set(
    texts.flatMap(([path, text]) =>
      [...text.matchAll(USED_FILE)].map(([, file]) => resolvePath(path, file)),
    ),
  );
  const whole = texts.flatMap(([path, text]) => (isModel(text) && !used.has(path) ? path : []));
  // A template is of no use until it has been expanded. Alone, it gets the error that says so.
  const expanded = whole.filter((path) => !/\.xacro$/i.test(path));
  const rank = (path: string): number => Number(!baseNameOf(path).startsWith("scene"));
  return (expanded.length > 0 ? expanded : whole).sort((a, b) => rank(a) - rank(b));
}

function lend({ kind, model, files }: Json, source: Json): Json {
  if (source.kind !== kind || source.files !== undefined || !isRecord(files)) return source;
  const { model: named, xml } = source;
  if (typeof named === "string" && typeof model === "string")
    return baseNameOf(named) === baseNameOf(model) ? { ...source, model, files } : source;
  const namesOne = typeof xml === "string" && Object.keys(files).some((key) => xml.includes(key));
  return namesOne ? { ...source, files } : source;
}

export const models: ModelFiles = { find, lend, strip: ({ files: _, ...written }) => written };

export function isUrdf({ model, xml, files }: Json): boolean {
  const text = xml ?? (files as Json | undefined)?.[String(model)];
  return typeof text === "string" && rootOf(text.replace(COMMENT, "")) === "robot";
}
