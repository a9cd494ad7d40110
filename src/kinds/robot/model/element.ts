/** A model's XML as plain data, in which each element remembers where it was written. */
import { show } from "../../../core/problems.js";

export interface Place {
  /** A key of the scene's `files`. Empty for the scene's `xml`. */
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** Such as `<link name="wrist">`. Empty where the XML itself is faulty. */
  readonly label: string;
}

export interface Element {
  readonly tag: string;
  readonly attributes: Record<string, string | undefined>;
  children: Element[];
  /** For an element that we made, that of the one that it was made from. */
  readonly place: Place;
}

type Value = string | number | readonly number[] | undefined;

function formatValue(value: Value): string | undefined {
  return Array.isArray(value) ? value.join(" ") : value?.toString();
}

export function createElement(
  tag: string,
  { place }: Pick<Element, "place">,
  values: Record<string, Value> = {},
  children: Element[] = [],
): Element {
  const entries = Object.entries(values).map(([name, value]) => [name, formatValue(value)]);
  return { tag, attributes: Object.fromEntries(entries), children, place };
}

export function childrenOf(parent: Element | undefined, tag: string): Element[] {
  return parent?.children.filter((child) => child.tag === tag) ?? [];
}

export function childOf(parent: Element | undefined, tag: string): Element | undefined {
  return parent?.children.find((child) => child.tag === tag);
}

/** The element and all within it, in the order of the text. */
export function elementsOf(root: Element, list: Element[] = []): Element[] {
  list.push(root);
  for (const child of root.children) elementsOf(child, list);
  return list;
}

/** In the form from which the command line takes a problem's file, line and column. */
export function atPlace({ file, line, column, label }: Place, message: string): string {
  const position = `line ${line}, column ${column}`;
  const where = file ? `${file}, ${position}` : `at ${position} of the text`;
  return [where, label, message].filter(Boolean).join(": ");
}

export function labelOf(tag: string, name: string | undefined): string {
  return name ? `<${tag} name=${show(name)}>` : `<${tag}>`;
}

/** What is wrong with a model. The first one ends the reading. */
export class ModelFault extends Error {
  constructor(
    readonly subject: Pick<Element, "place">,
    readonly reason: string,
  ) {
    super(atPlace(subject.place, reason));
  }
}

export type Warn = (subject: Pick<Element, "place">, message: string) => void;
