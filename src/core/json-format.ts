const WIDTH = 100;

function oneLine(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(oneLine).join(", ")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const fields = Object.entries(value).map(
    ([key, item]) => `${JSON.stringify(key)}: ${oneLine(item)}`,
  );
  return fields.length > 0 ? `{ ${fields.join(", ")} }` : "{}";
}

/** JSON for people to read: what fits on a line stays on one, and lists of points fill theirs. */
export function formatJson(value: unknown, indent = "", prefix = ""): string {
  const line = indent + prefix + oneLine(value);
  if (line.length < WIDTH || typeof value !== "object" || value === null) return line;
  const inner = `${indent}  `;
  if (!Array.isArray(value)) {
    const fields = Object.entries(value).map(([key, item]) =>
      formatJson(item, inner, `${JSON.stringify(key)}: `),
    );
    return `${indent}${prefix}{\n${fields.join(",\n")}\n${indent}}`;
  }
  const lines: string[] = [];
  for (const item of value) {
    const joined = `${lines.at(-1)}, ${oneLine(item)}`;
    const isPoint = typeof (Array.isArray(item) ? item[0] : item) === "number";
    if (isPoint && lines.length > 0 && joined.length < WIDTH) lines[lines.length - 1] = joined;
    else lines.push(formatJson(item, inner));
  }
  return `${indent}${prefix}[\n${lines.join(",\n")}\n${indent}]`;
}
