/** Reads and writes XML. MuJoCo and ROS forgive more than the standard does, and so must we. */
import type { Element as DomElement, Node } from "@xmldom/xmldom";
import { DOMParser } from "../../../core/xml-parser.js";
import { type Element, labelOf, ModelFault, type Place } from "./element.js";
import { checkDepth, MAX_ELEMENTS } from "./limits.js";

/** Comments may hold "--", and a declaration may follow one. Without a DOCTYPE no entity expands. */
const IGNORED = /<!--.*?(?:-->|$)|<\?.*?(?:\?>|$)|<!DOCTYPE[^[>]*(?:\[.*?(?:\]|$))?\s*>?/gs;
const PREFIX = /[<\s]([A-Za-z_][\w.-]*):/g;
const FORGIVEN = /^(entity|unicode|attribute space|extra content at the end)/i;

export interface XmlDocument {
  readonly root: Element;
  /** The text again, with the attributes as they are now. Every element stays on its line. */
  edited(): string;
}

const escapeValue = (value: string): string =>
  value.replace(/[&<>"'\n]/g, (character) => `&#${character.charCodeAt(0)};`);

type Position = Pick<Node, "lineNumber" | "columnNumber">;

function placeOf(file: string, { lineNumber, columnNumber }: Position, label = ""): Place {
  return { file, line: lineNumber || 1, column: columnNumber || 1, label };
}

function parseDom(text: string, file: string): DomElement {
  const faultAt = (position: Position, reason: string) =>
    new ModelFault({ place: placeOf(file, position) }, reason);
  const bare = text.replace(IGNORED, (found) => found.replace(/[^\n]+/g, blank));
  if (!/^\s*</.test(bare)) throw faultAt({}, bare.trim() ? "this is not XML" : "it is empty");
  if (bare.split("<", 2 * MAX_ELEMENTS + 2).length > 2 * MAX_ELEMENTS + 1) {
    throw faultAt({}, `it has more than the limit of ${MAX_ELEMENTS} elements`);
  }
  let fault: ModelFault | undefined;
  const parser = new DOMParser({
    // Files use prefixes such as "gazebo:" without declaring them.
    xmlns: Object.fromEntries(Array.from(bare.matchAll(PREFIX), ([, prefix]) => [prefix, prefix])),
    normalizeLineEndings: (source) => source,
    onError(_level, message, { locator }: { locator: Position }) {
      if (FORGIVEN.test(message)) return;
      fault ??= faultAt(locator, `the XML is malformed: ${message.split("\n")[0].slice(0, 200)}`);
      throw fault;
    },
  });
  try {
    return parser.parseFromString(bare, "text/xml").documentElement as DomElement;
  } catch (error) {
    throw fault ?? error;
  }
}

const blank = ({ length }: string): string => " ".repeat(length);

export function parseXml(source: string, file: string): XmlDocument {
  const text = source.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const pairs: [DomElement, Element][] = [];

  function convert(node: DomElement, depth: number): Element {
    const values = Array.from(node.attributes, ({ name, value }) => [name, value]);
    const attributes: Element["attributes"] = Object.fromEntries(values);
    const place = placeOf(file, node, labelOf(node.tagName, attributes.name));
    const element: Element = { tag: node.tagName, attributes, children: [], place };
    checkDepth(element, depth);
    pairs.push([node, element]);
    for (let child = node.firstChild; child; child = child.nextSibling) {
      if (child.nodeType !== child.ELEMENT_NODE) continue;
      element.children.push(convert(child as DomElement, depth + 1));
    }
    return element;
  }

  function edited(): string {
    const lineStarts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
    let result = "";
    let done = 0;
    for (const [node, { attributes }] of pairs) {
      for (const attribute of node.attributes) {
        const value = attributes[attribute.name] ?? "";
        if (value === attribute.value) continue;
        const { line, column } = placeOf(file, attribute);
        const quote = lineStarts[line - 1] + column - 1;
        result += text.slice(done, quote + 1) + escapeValue(value);
        done = text.indexOf(text[quote], quote + 1);
      }
    }
    return result + text.slice(done);
  }

  return { root: convert(parseDom(text, file), 0), edited };
}

/**
 * Gives each element a line of its own, and appends it to `lines`: so the number of a line in one of
 * MuJoCo's messages leads back to the element, even among several files.
 */
export function writeXml(root: Element, lines: Element[]): string {
  function write(element: Element): string {
    lines.push(element);
    const attributes = Object.entries(element.attributes).map(([name, value]) =>
      value === undefined ? "" : ` ${name}="${escapeValue(value)}"`,
    );
    const children = element.children.map((child) => `\n${write(child)}`);
    return `<${element.tag}${attributes.join("")}>${children.join("")}</${element.tag}>`;
  }
  return "\n".repeat(lines.length) + write(root);
}
