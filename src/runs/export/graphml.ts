/** A decision's tree as GraphML, which NetworkX, Gephi and yEd read. It holds numbers only. */
import { TRACE_WIDTH } from "../../core/batch.js";
import type { RecordedTree } from "../recording/format.js";
import { shortest } from "./text.js";

interface Attribute {
  name: string;
  of: "node" | "edge";
  type: "double" | "int" | "boolean";
  /** For an edge, `node` is the one that it leads to. */
  read(node: number): number | boolean;
}

function attributesOf(tree: RecordedTree): Attribute[] {
  const nodes = tree.parent.length;
  const width = tree.trace.length / nodes;
  const attributes: Attribute[] = [
    { name: "reward", of: "node", type: "double", read: (node) => tree.reward[node] },
    { name: "terminal", of: "node", type: "boolean", read: (node) => tree.terminal[node] === 1 },
  ];
  for (let at = 0; at < width; at++) {
    const name = `${["x", "y", "z", "carrying"][at % TRACE_WIDTH]}${Math.floor(at / TRACE_WIDTH)}`;
    const read = (node: number): number => shortest(tree.trace[node * width + at] ?? 0);
    attributes.push({ name, of: "node", type: "double", read });
  }
  if (!("id" in tree)) return attributes;
  attributes.push(
    { name: "fitness", of: "node", type: "double", read: (node) => tree.fitness[node] },
    { name: "frames", of: "edge", type: "int", read: (node) => tree.frames[node] },
  );
  const channels = tree.actions.length / nodes;
  for (let at = 0; at < channels; at++) {
    const read = (node: number): number => shortest(tree.actions[node * channels + at] ?? 0);
    attributes.push({ name: `action${at}`, of: "edge", type: "double", read });
  }
  return attributes;
}

export function* graphmlLines(tree: RecordedTree): Generator<string> {
  const attributes = attributesOf(tree);
  const id = (node: number): number => ("id" in tree ? tree.id[node] : node);
  const data = (element: Attribute["of"], node: number): string =>
    attributes
      .filter(({ of }) => of === element)
      .map(({ name, read }) => `<data key="${name}">${read(node)}</data>`)
      .join("");
  yield '<?xml version="1.0" encoding="UTF-8"?>';
  yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">';
  for (const { name, of, type } of attributes) {
    yield `  <key id="${name}" for="${of}" attr.name="${name}" attr.type="${type}"/>`;
  }
  yield '  <graph edgedefault="directed">';
  for (let node = 0; node < tree.parent.length; node++) {
    yield `    <node id="${id(node)}">${data("node", node)}</node>`;
    if (node === 0) continue;
    yield `    <edge source="${id(tree.parent[node])}" target="${id(node)}">${data("edge", node)}</edge>`;
  }
  yield "  </graph>";
  yield "</graphml>";
}
