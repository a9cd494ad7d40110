import type { ArenaLooks } from "worldfork/arena";
import type { Joint } from "../../../../render/models/model.js";
import type { Modeller, Place } from "../../../../render/models/modeller.js";
import { type Finish, parseColor } from "../../../../render/theme.js";

type Visual = ArenaLooks["bodies"][number]["visual"];
type KitPart = Visual["parts"][number];

function addSolid(m: Modeller, { shape, size }: KitPart, finish: Finish, place: Place): void {
  const [a, b = shape === "ring" ? a / 10 : a, c = b] = size;
  if (shape === "box") m.box(finish, [a, b, c], place, 0.12 * Math.min(a, b, c));
  else if (shape === "sphere") m.sphere(finish, a, place);
  else m[shape](finish, a, b, place);
}

function jointOf({ motion, position: at, size }: KitPart): Joint {
  if (motion === "thrust") return { at, motion: "jet", signal: "thrust" };
  if (motion === "rotor") return { at, motion: "spin", rate: 20 };
  return { at, motion, rate: 1 / size[0] };
}

/** A model that a scene spells out. Parts in the vehicle's own colour take its paint. */
export function kit(m: Modeller, { parts, color: own }: Visual): void {
  m.traits.paint = m.theme.accent;
  for (const [i, part] of parts.entries()) {
    const { color, emissive, motion, position: at, rotation: turn } = part;
    const finish: Finish = {
      ...m.finishes.paint,
      ...(color && color !== own && { color: parseColor(color), painted: false }),
      glow: emissive ? 1.5 : 0,
    };
    if (motion) m.part(`part ${i}`, [jointOf(part)], () => addSolid(m, part, finish, { turn }));
    else addSolid(m, part, finish, { at, turn });
  }
}
