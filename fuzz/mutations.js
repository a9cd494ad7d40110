/** Seeded damage to data, text and bytes. Each function returns a changed copy. */

export const pick = (random, items) => items[below(random, items.length)];
export const below = (random, count) => Math.floor(random.uniform() * count);

const NUMBERS = [
  0,
  -0,
  1,
  -1,
  2,
  0.5,
  1e-9,
  1e-40,
  255,
  4096,
  65536,
  2 ** 31,
  2 ** 32,
  1e38,
  1e308,
];
const TEXTS = ["", " ", "7", "1,5", "true", "__proto__", "constructor", "toString", "é字😀", "\0"];
const ODDITIES = [null, true, false, [], {}, [[]], [null], { kind: "box" }, ...NUMBERS, ...TEXTS];

/** Every `[owner, key]` in a tree. */
function placesIn(owner, places = []) {
  if (typeof owner !== "object" || owner === null) return places;
  // Long lists of points would otherwise take nearly all the damage.
  const keys = Object.keys(owner);
  for (const key of keys.length > 40 ? keys.slice(0, 6) : keys) {
    places.push([owner, key]);
    placesIn(owner[key], places);
  }
  return places;
}

/** `vocabulary` lists `[key, values]` that the format knows, which reach fields that `data` lacks. */
export function mutateData(random, data, vocabulary = []) {
  const root = { data: structuredClone(data) };
  for (let edits = 1 + below(random, 3); edits > 0; edits--) {
    const places = placesIn(root);
    const [owner, key] = pick(random, places);
    const [otherOwner, otherKey] = pick(random, places);
    const value = owner[key];
    const scale = () => value * pick(random, [-1, 1e-3, 0.1, 0.99, 2, 10, 1e3]);
    const addKnown = () => {
      const known = vocabulary.filter(([, , siblings]) => siblings.includes(key));
      if (known.length === 0) return;
      const [name, values] = pick(random, known);
      owner[name] = structuredClone(pick(random, values));
    };
    pick(random, [
      () => Object.assign(owner, { [key]: structuredClone(pick(random, ODDITIES)) }),
      () => Object.assign(owner, { [key]: structuredClone(otherOwner[otherKey]) }),
      () => Object.assign(owner, { [key]: typeof value === "number" ? scale() : String(value) }),
      () => (Array.isArray(owner) ? owner.splice(key, 1) : owner !== root && delete owner[key]),
      () => Array.isArray(owner) && owner.push(structuredClone(value)),
      ...(vocabulary.length > 0 ? [addKnown, addKnown, addKnown] : []),
    ])();
  }
  return root.data;
}

/** From a JSON Schema: each field's name, its extreme values, and the names that stand beside it. */
export function vocabularyOf(schema) {
  return placesOfSchema(schema).flatMap(({ properties }) =>
    Object.entries(properties).map(([name, field]) => {
      const extremes = [field.minimum, field.maximum, field.const, ...(field.enum ?? [])];
      const values = field.type === "boolean" ? [true, false] : extremes;
      const known = values.filter((value) => value !== undefined);
      return [name, known.length > 0 ? known : ODDITIES, Object.keys(properties)];
    }),
  );
}

function placesOfSchema(node) {
  if (typeof node !== "object" || node === null) return [];
  const inner = Object.values(node).flatMap(placesOfSchema);
  return node.type === "object" && node.properties ? [node, ...inner] : inner;
}

const WORDS = [0, 1, 255, 0x7fffffff, 0x80000000, 0xffffffff, 0x7f800000, 0x7fc00000, 0x7f7fffff];

export function mutateBytes(random, original) {
  let bytes = Buffer.from(original);
  for (let edits = 1 + below(random, 3); edits > 0 && bytes.length >= 4; edits--) {
    const at = below(random, bytes.length - 3);
    const from = below(random, bytes.length);
    const [head, span] = [bytes.subarray(0, at), 1 + below(random, 16)];
    const choice = below(random, 8);
    if (choice < 3) bytes[at] ^= 1 << below(random, 8);
    else if (choice < 6) bytes.writeUInt32LE(pick(random, WORDS), at & ~3);
    else if (choice < 7) bytes = Buffer.concat([head, bytes.subarray(at + span)]);
    else bytes = Buffer.concat([head, bytes.subarray(from, from + span), bytes.subarray(at)]);
  }
  return bytes;
}

const TOKENS = [...'{}[]",:\\/-.e \n\r\t\0#é😀', "/*", "//", "null", "NaN", "1e999", "0", "99999"];

export function mutateText(random, original) {
  let text = original;
  for (let edits = 1 + below(random, 3); edits > 0; edits--) {
    const [at, from] = [below(random, text.length), below(random, text.length)];
    const added = pick(random, ["", pick(random, TOKENS), text.slice(from, from + 20)]);
    text = text.slice(0, at) + added + text.slice(at + pick(random, [0, 1, 1, 10, text.length]));
  }
  return text;
}
