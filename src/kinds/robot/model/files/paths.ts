/** Paths as text, with forward slashes. There is no file system here, and no working directory. */

const ROOT = /^([A-Za-z]:)?\//;

export const isAbsolute = (path: string): boolean => ROOT.test(path);

/** From the last absolute part on, with "." and ".." resolved as far as they can be. */
export function join(...parts: string[]): string {
  const slashed = parts.filter(Boolean).map((part) => part.replaceAll("\\", "/"));
  const path = slashed.slice(Math.max(slashed.findLastIndex(isAbsolute), 0)).join("/");
  const root = ROOT.exec(path)?.[0] ?? "";
  const steps: string[] = [];
  for (const step of path.slice(root.length).split("/")) {
    if (step === ".." && (steps.at(-1) ?? "..") !== "..") steps.pop();
    else if (step !== "" && step !== ".") steps.push(step);
  }
  return root + steps.join("/");
}

export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);

export const nameOf = (path: string): string => path.slice(folderOf(path).length);

/** In lower case, with its dot. */
export const extensionOf = (path: string): string =>
  /\.\w+$/.exec(nameOf(path))?.[0].toLowerCase() ?? "";

export function stemOf(path: string): string {
  const name = nameOf(path);
  return name.slice(0, name.length - extensionOf(name).length);
}
