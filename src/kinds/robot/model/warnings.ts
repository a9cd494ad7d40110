/**
 * Those of MuJoCo's warnings that mean a model will not move as its author expects. The binding
 * drops its own when it compiles from a file.
 */
import type { Assembly } from "./assemble.js";
import { childOf, childrenOf, type Element, elementsOf, type Warn } from "./element.js";

function optionsOf(model: Element): Map<string, string> {
  const elements = childrenOf(model, "option").flatMap((one) => [one, childOf(one, "flag") ?? one]);
  const entries = elements.flatMap(({ attributes }) => Object.entries(attributes));
  return new Map(entries.filter((entry): entry is [string, string] => entry[1] !== undefined));
}

const spelt = (text = ""): string =>
  text
    .trim()
    .split(/\s+/)
    .map((word) => Number(word) || word.replace(/^[0.]+$/, "0"))
    .join();

export function warnOfLostOptions({ root, submodels, urdfs }: Assembly, warn: Warn): void {
  const policies = childrenOf(root, "compiler").map(({ attributes }) => attributes.conflict);
  if (policies.includes("merge")) return;
  const own = optionsOf(root);
  for (const [asset, submodel] of submodels) {
    const theirs = urdfs.has(submodel) ? [] : [...optionsOf(submodel)];
    const lost = theirs.filter(([name, value]) => spelt(value) !== spelt(own.get(name)));
    const listed = lost.map(([name, value]) => `${name}="${value}"`).join(", ");
    if (listed) warn(asset, `an attached model's options are ignored: ${listed}`);
  }
}

export function warnOfLooseFlexes(root: Element, warn: Warn): void {
  const holds = ({ tag, attributes: { equality = "false", stiffness, damping } }: Element) =>
    ["elasticity", "plugin"].includes(tag) ||
    (tag === "edge" && (equality !== "false" || Number(stiffness) > 0 || Number(damping) > 0));
  const elements = elementsOf(root);
  const tied = elements.flatMap(({ attributes }) => attributes.flex ?? []);
  for (const flex of elements.filter(({ tag }) => tag === "flexcomp")) {
    const { rigid, name = "" } = flex.attributes;
    if (rigid === "true" || flex.children.some(holds) || tied.includes(name)) continue;
    warn(flex, "nothing holds its points together: give it an <edge> or an <elasticity>");
  }
}
