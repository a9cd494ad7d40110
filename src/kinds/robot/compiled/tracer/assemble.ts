/** From TypeScript functions to a WebAssembly module, and the workspace that its code expects. */
import { FunctionWriter } from "./emit.js";
import { inBlock, type Place, record, Trace } from "./graph.js";
import { prune } from "./prune.js";
import { encodeModule } from "./wasm.js";

export interface Assembly {
  readonly wasm: Uint8Array<ArrayBuffer>;
  /** The constants and tables, for the workspace from `start` on. */
  readonly words: Int32Array;
  /** The words that count bytes from the start of the workspace, and need its address added. */
  readonly pointers: readonly number[];
  /** Bytes that the code needs after those words. They may hold anything. */
  readonly scratch: number;
}

/** Bytes. */
export const VECTOR = 16;
const bytesOf = ({ sort }: Place): number => (sort === "float" || sort === "mask" ? VECTOR : 4);

/** Gives the live ones their offsets from `start` on, the wide ones first. Returns an aligned end. */
function layOut(places: readonly Place[], start: number): number {
  const unplaced = places.filter(({ isLive, offset }) => isLive && offset < 0);
  let end = start;
  for (const place of unplaced.sort((a, b) => bytesOf(b) - bytesOf(a))) {
    place.offset = end;
    end += bytesOf(place);
  }
  return VECTOR * Math.ceil(end / VECTOR);
}

function workspaceOf({ places, records }: Trace, start: number): Omit<Assembly, "wasm"> {
  const constants = places.filter(({ constant, isLive }) => isLive && constant !== undefined);
  const tables = records.filter(({ isTable }) => isTable);
  let end = layOut(constants, start);
  const reserve = (lists: typeof records): void => {
    for (const list of lists) {
      list.offset = end;
      list.stride = Math.max(layOut(list.places, 0), VECTOR);
      end += list.stride * list.capacity;
    }
  };
  reserve(tables);
  const words = new Int32Array((end - start) / 4);
  end = layOut(places, end);
  reserve(records.filter(({ isTable }) => !isTable));

  const floats = new Float32Array(words.buffer);
  const pointers: number[] = [];
  for (const place of constants) {
    const word = (place.offset - start) / 4;
    floats.fill(place.constant as number, word, word + bytesOf(place) / 4);
  }
  for (const table of tables) {
    for (const { offset, column = [] } of table.places.filter(({ isLive }) => isLive)) {
      for (const [row, entry] of column.entries()) {
        const word = (table.offset + row * table.stride + offset - start) / 4;
        if (typeof entry === "number") floats[word] = entry;
        else {
          words[word] = entry.offset;
          pointers.push(word);
        }
      }
    }
  }
  return { words, pointers, scratch: end - start - words.byteLength };
}

/**
 * Traces the functions that `define` returns, which are exported under their names. The workspace is
 * the host's up to `start` bytes. Throws `TraceTooLarge` once there are more than `maxNodes` values.
 */
export function assemble(
  define: () => Record<string, () => void>,
  start: number,
  maxNodes = Infinity,
): Assembly {
  const trace = new Trace(maxNodes);
  return record(trace, () => {
    const entries = define();
    const blocks = Object.values(entries).map((body) => inBlock(body)[0]);
    const functions = prune(trace, blocks);
    const workspace = workspaceOf(trace, start);
    const indices = new Map(functions.map((body, index) => [body, index]));
    const bodies = functions.map((body) => new FunctionWriter(indices).write(body));
    return { wasm: encodeModule(Object.keys(entries), bodies), ...workspace };
  });
}
