/** Files that arrive together: several at once, a folder, or a zip. */
import { WorldforkError } from "worldfork";
import { figure } from "../../ui/format.js";

/** By paths with forward slashes. Nothing is read or unpacked until it is asked for. */
export type Folder = ReadonlyMap<string, () => Promise<File>>;

const MIB = 2 ** 20;
const MAX_FILES = 10_000;
const MAX_ZIP_BYTES = 256 * MIB;
const MAX_UNPACKED_BYTES = 1024 * MIB;

/** What version control and file managers leave beside a person's own files. */
const CLUTTER = /(^|\/)(\.[^./][^/]*|__MACOSX|node_modules)(\/|$)/;

function checkLimit(found: number, most: number, what: string): void {
  if (found <= most) return;
  throw new WorldforkError("LIMIT_EXCEEDED", `It is past the limit of ${what}.`, {
    hint: "Drop only the model's own folder.",
  });
}

const checkCount = (count: number): void =>
  checkLimit(count, MAX_FILES, `${figure(MAX_FILES)} files`);

export const isZip = ({ name }: File): boolean => /\.zip$/i.test(name);

export async function unzip(zip: File): Promise<Folder> {
  checkLimit(zip.size, MAX_ZIP_BYTES, `${MAX_ZIP_BYTES / MIB} MiB for a zip`);
  const { unzipSync } = await import("fflate");
  const bytes = new Uint8Array(await zip.arrayBuffer());
  function extract(filter: (entry: { name: string; originalSize: number }) => boolean) {
    try {
      return Object.values(unzipSync(bytes, { filter }));
    } catch (cause) {
      if (cause instanceof WorldforkError) throw cause;
      const message = "The zip is damaged, or packed in a way that cannot be read here.";
      const hint = "Unpack it, and drop the folder.";
      throw new WorldforkError("INVALID_FILE", message, { hint, cause });
    }
  }
  const folder = new Map<string, () => Promise<File>>();
  let [count, unpacked] = [0, 0];
  // Only the directory is read here. An entry never unpacks to more than it declares there.
  extract(({ name, originalSize }) => {
    const path = resolvePath("", name);
    unpacked += originalSize;
    checkCount(++count);
    checkLimit(unpacked, MAX_UNPACKED_BYTES, `${MAX_UNPACKED_BYTES / MIB} MiB once unpacked`);
    const read = async () =>
      new File(
        extract((entry) => entry.name === name),
        baseNameOf(path),
      );
    if (baseNameOf(name) !== "" && !CLUTTER.test(path)) folder.set(path, read);
    return false;
  });
  return folder;
}

/** From a file picker, which tells the paths if a folder was picked. */
export function folderOfFiles(files: readonly File[]): Folder {
  const entries = files
    .filter((file) => !CLUTTER.test(file.webkitRelativePath))
    .map((file) => [file.webkitRelativePath || file.name, async () => file] as const);
  checkCount(entries.length);
  return new Map(entries);
}

export async function folderOfEntries(roots: readonly FileSystemEntry[]): Promise<Folder> {
  const folder = new Map<string, () => Promise<File>>();
  async function add(entry: FileSystemEntry): Promise<void> {
    if (CLUTTER.test(entry.name)) return;
    if (entry.isFile) {
      const read = () =>
        new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends));
      checkCount(folder.set(entry.fullPath.slice(1), read).size);
      return;
    }
    // A reader hands a long directory over in parts.
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const next = () => new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    for (let part = await next(); part.length > 0; part = await next())
      for (const child of part) await add(child);
  }
  for (const root of roots) await add(root);
  return folder;
}

export const baseNameOf = (path: string): string => path.replace(/.*[/\\]/, "");

/** Where `path` leads from the folder that holds the file `from`. */
export function resolvePath(from: string, path: string): string {
  const steps = from.split("/").slice(0, -1);
  for (const step of path.split(/[/\\]/)) {
    if (step === ".." && steps.length > 0 && steps.at(-1) !== "..") steps.pop();
    else if (step !== "" && step !== ".") steps.push(step);
  }
  return steps.join("/");
}

/** Reads the files that the scene or model at `from` names. */
export function readerOf(folder: Folder, from: string): (path: string) => Promise<Uint8Array> {
  // Files that were picked one by one have lost their folders.
  const isFlat = [...folder.keys()].every((path) => !path.includes("/"));
  return async (path) => {
    const wanted = isFlat ? baseNameOf(path) : resolvePath(from, path);
    // A model made on Windows or macOS may spell a name in another case than its file does.
    const isAlike = ([name]: [string, unknown]) => name.toLowerCase() === wanted.toLowerCase();
    const read = folder.get(wanted) ?? [...folder].find(isAlike)?.[1];
    if (read) return new Uint8Array(await (await read()).arrayBuffer());
    const reason = "it was not among the files; drop the whole folder, or a zip of it";
    throw new WorldforkError("NOT_FOUND", reason);
  };
}
