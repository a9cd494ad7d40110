import type { FileReader } from "../../../core/kind.js";

export async function embedModel(source: unknown, _read: FileReader): Promise<unknown> {
  return source;
}
