import { MAX_JSON_BYTES, textOf } from "#lab-support";

type PickerOptions = Partial<Pick<HTMLInputElement, "accept" | "multiple" | "webkitdirectory">>;

export function pickFiles(options: PickerOptions): Promise<File[]> {
  const input = Object.assign(document.createElement("input"), { type: "file", ...options });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve([...(input.files ?? [])]);
    input.click();
  });
}

export async function pickFile(accept: string): Promise<File | undefined> {
  return (await pickFiles({ accept }))[0];
}

/** Decodes a JSON file. It reads one byte past the size limit, so that a larger file is refused. */
export async function readText(file: Blob): Promise<string> {
  return textOf(new Uint8Array(await file.slice(0, MAX_JSON_BYTES + 1).arrayBuffer()));
}

export function download(name: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // The browser reads the data some time after the click.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** "Delivery course" gives "delivery-course". */
export function slugOf(title: string, fallback: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu);
  return words?.join("-").slice(0, 60) ?? fallback;
}
