/** Plain data whose leaves are traced: arrays and object literals, nested in any way. */

const isLiteral = (tree: unknown): tree is Record<string, unknown> =>
  typeof tree === "object" && tree !== null && Object.getPrototypeOf(tree) === Object.prototype;

/** Walks trees of one shape side by side, and builds another from what stands at each leaf in all of them. */
export function mapLeaves(
  trees: readonly unknown[],
  leaf: (column: readonly unknown[]) => unknown,
): unknown {
  const [first] = trees;
  const below = (key: string | number) =>
    mapLeaves(
      trees.map((tree) => (tree as Record<string, unknown>)[key]),
      leaf,
    );
  if (Array.isArray(first)) return first.map((_, index) => below(index));
  if (!isLiteral(first)) return leaf(trees);
  const built: Record<string, unknown> = {};
  for (const key in first) built[key] = below(key);
  return built;
}

/** Equal for trees that differ only in their numbers, traced values and cells. */
export function shapeOf(tree: unknown): string {
  if (Array.isArray(tree)) return `[${tree.map(shapeOf)}]`;
  if (isLiteral(tree)) return `{${Object.keys(tree).map((key) => key + shapeOf(tree[key]))}}`;
  return typeof tree === "object" || typeof tree === "number" ? "" : `=${tree}`;
}
