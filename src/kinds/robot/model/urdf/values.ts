/** Reads the attributes of a URDF's elements, and blames the element for a fault. */
import { show } from "../../../../core/problems.js";
import { childOf, type Element, ModelFault } from "../element.js";
import { xacroFault } from "../xacro.js";

export function required(parent: Element, tag: string): Element {
  const child = childOf(parent, tag);
  if (child) return child;
  throw new ModelFault(parent, `the element <${tag}> is missing`);
}

export function readText(element: Element, name: string): string {
  const text = element.attributes[name];
  if (text) return text;
  throw new ModelFault(element, `the attribute "${name}" is missing`);
}

export function readNumbers(element: Element, name: string, count: number): number[] {
  const text = readText(element, name);
  // PyBullet's models may have commas between numbers. A decimal comma has no space after it.
  const numbers = text.split(/,?\s+/).filter(Boolean).map(Number);
  if (numbers.length === count && numbers.every(Number.isFinite)) return numbers;
  if (/\$[({]/.test(text)) throw xacroFault(element);
  const expected = count === 1 ? "a number" : `${count} numbers`;
  throw new ModelFault(element, `found ${show(text)} in "${name}"; expected ${expected}`);
}

export function numbersOr(element: Element | undefined, name: string, usual: number[]): number[] {
  return element?.attributes[name]?.trim() ? readNumbers(element, name, usual.length) : usual;
}

export function numberOr(element: Element | undefined, name: string, usual: number): number {
  return numbersOr(element, name, [usual])[0];
}

/** An element's `<origin>`, under MJCF's names. The model's `eulerseq` makes `euler` mean `rpy`. */
export function poseOf(element: Element): { pos: number[]; euler: number[] } {
  const origin = childOf(element, "origin");
  return { pos: numbersOr(origin, "xyz", [0, 0, 0]), euler: numbersOr(origin, "rpy", [0, 0, 0]) };
}
