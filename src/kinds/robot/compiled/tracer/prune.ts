/** Drops what nothing needs, and cuts what is left into functions of a size that engines compile well. */
import {
  Block,
  type Control,
  constantPlace,
  Node,
  type Operand,
  Place,
  type Statement,
  slotOf,
  type Trace,
} from "./graph.js";

/**
 * Statements in one function. An optimising compiler takes more than twice as long for twice as many,
 * and only optimises the functions that are run often.
 */
const MAX_WEIGHT = 400;

/** Marks all that the effects depend on: their operands, the stores that those read, and their branches. */
function markLive({ effects }: Trace): void {
  const pending: (Statement | Place)[] = [...effects];
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (next.isLive) continue;
    next.isLive = true;
    const needs =
      next instanceof Place
        ? [next.source, ...next.stores, ...(next.column ?? [])]
        : [...next.operands, ...next.block.callers, next.kind === "node" && next.subject];
    for (const each of needs) {
      if (typeof each === "object" && "isLive" in each && !each.isLive) pending.push(each);
    }
  }
}

const isControl = (statement: Statement): statement is Control => "body" in statement;

/** A load waits for its first use, or for anything that may store, so that few take a register at once. */
function liveStatements({ statements }: Block): Statement[] {
  const ordered: Statement[] = [];
  const waiting = new Set<Operand>();
  for (const statement of statements) {
    const { operation, slot } = statement as Node;
    if (!statement.isLive && operation !== "cursor") continue;
    if (operation === "load" && !slot) {
      waiting.add(statement as Node);
      continue;
    }
    const due = statement.kind === "node" ? statement.operands : [...waiting];
    for (const load of due) if (waiting.delete(load)) ordered.push(load as Node);
    ordered.push(statement);
  }
  return [...ordered, ...(waiting as Set<Node>)];
}

/** Moves runs of a long block's statements into functions of their own. Returns the weight that stays. */
function split(block: Block, functions: Set<Block>): number {
  const live = liveStatements(block);
  const weights = live.map((statement) => {
    if (!isControl(statement)) return Number((statement as Node).operation !== "read");
    if (statement.kind !== "call") return 1 + split(statement.body, functions);
    if (!functions.has(statement.body)) split(statement.body, functions.add(statement.body));
    return 1;
  });
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  block.statements = live;
  if (total <= MAX_WEIGHT) return total;

  const share = total / Math.ceil(total / MAX_WEIGHT);
  block.statements = (live[0] as Node).operation === "cursor" ? [live[0]] : [];
  let [part, weight] = [new Block(), Infinity];
  for (let i = block.statements.length; i < live.length; i++) {
    if (weight >= share || (weight > 0 && weight + weights[i] > 1.5 * MAX_WEIGHT)) {
      [part, weight] = [new Block(), 0];
      functions.add(part);
      block.statements.push({ kind: "call", block, body: part, operands: [], isLive: true });
    }
    part.statements.push(live[i]);
    weight += weights[i];
  }
  return block.statements.length;
}

/** Gives a place to each constant, and to each value that a function uses and another made. */
function keepShared(body: Block, own = new Set<Node>()): void {
  const use = (operand: Operand): void => {
    if (typeof operand === "number" && operand !== 0)
      constantPlace("scalar", operand).isLive = true;
    if (!(operand instanceof Node) || own.has(operand)) return;
    if (operand.operation === "read") use(operand.operands[0]);
    else slotOf(operand).isLive = true;
  };
  for (const statement of body.statements) {
    if (isControl(statement) && statement.kind !== "call") keepShared(statement.body, own);
    if (statement.kind === "node" && statement.operation === "read" && !statement.slot) continue;
    statement.operands.forEach(use);
    if (statement.kind === "node") own.add(statement);
  }
}

/** Returns all functions, with `entries` first. */
export function prune(trace: Trace, entries: readonly Block[]): Block[] {
  markLive(trace);
  const functions = new Set(entries);
  for (const entry of entries) split(entry, functions);
  for (const body of functions) keepShared(body);
  return [...functions];
}
