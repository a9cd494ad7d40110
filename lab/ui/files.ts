import { MAX_JSON_BYTES, textOf } from "#lab-support";

export function pickFile(accept: string): Promise<File | undefined> {
  const input = Object.assign(document.createElement("input"), { type: "file", accept });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve(input.files?.[0]);
    input.click();
  });
}

/** Decodes a JSON file. It reads one byte past the size limit, so that a larger file is refused. */
export async function readText(file: File): Promise<string> {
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
