// What the bundles of the command line and of the Python client's engine share.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";

export const DIST = fileURLToPath(new URL("../dist/", import.meta.url));

/** Keeps paths from `import.meta.url` true. Every output file that uses one lies one folder deep. */
export const keepOwnUrl = {
  name: "keep-own-url",
  transform(code, id) {
    if (!id.startsWith(DIST) || !code.includes("import.meta.url")) return null;
    const path = JSON.stringify(`../${relative(DIST, id).replaceAll(sep, "/")}`);
    return code.replaceAll("import.meta.url", `new URL(${path}, import.meta.url).href`);
  },
};

/** For packages that come without theirs. MuJoCo's is from its Python package of the same version. */
const LICENCES = { "@mujoco/mujoco": new URL("licences/mujoco.txt", import.meta.url) };

export function licenceOf(name) {
  const folder = join(dirname(DIST), "node_modules", name);
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name}\n\n${readFileSync(LICENCES[name] ?? join(folder, file), "utf8")}`;
}
