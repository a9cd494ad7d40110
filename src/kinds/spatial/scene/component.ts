/** How a feature of the 3D world becomes part of scene files. components/index.ts lists them all. */
import * as z from "zod";
import { type About, textField } from "../../../core/fields.js";
import type { Channel } from "../../../core/scene.js";
import type { WorldEvent } from "../world/events.js";
import type { Body, Handle } from "../world/handles.js";
import type { Axis } from "../world/joint-schema.js";
import type { World } from "../world/world.js";
import type { Names } from "./names.js";

/** What each entry of a component's list has. */
export const entryFields = {
  name: z
    .string()
    .regex(/^[^.]+$/)
    .meta({
      title: "Name",
      description: "By which the rest of the scene refers to it.",
      expected: "text with no dot",
    })
    .optional(),
  color: z
    .string()
    .regex(/^#[0-9a-f]{6}$/i)
    .meta({
      title: "Colour",
      description: "For drawing only.",
      expected: 'a colour such as "#d9822b"',
    })
    .optional(),
};

const PATTERNS = [
  "grass",
  "gravel",
  "asphalt",
  "concrete",
  "brick",
  "wood",
  "hazard",
  "chequered",
] as const;
const MODELS = ["crate", "container", "girder", "tree", "target"] as const;
export const LOOKS = [...PATTERNS, ...MODELS] as const;
export type Look = (typeof LOOKS)[number];

const lookAbout = { title: "Look", description: "What it seems to be made of. For drawing only." };
/** For what has only a surface to paint. A body may also look like a model. */
export const patternField = z.enum(PATTERNS).meta(lookAbout).optional();
export const lookField = z.enum(LOOKS).meta(lookAbout).optional();

export interface Named {
  readonly name?: string;
  readonly color?: string;
  readonly look?: Look;
}

/** The most that one scene may have of each. */
export const MAX_TOTALS = { colliders: 32_768, "cloth vertices": 132_098, chunks: 4096 };
export type Totals = typeof MAX_TOTALS;

export function nameField(title: string, description = "By its name."): z.ZodString {
  return textField({ title, description });
}

export interface Component<
  Entry extends Named = Named,
  H extends Handle = Handle,
  Seen = unknown,
  Looks = unknown,
> {
  /** What its handles are, as in `Handle<"rope">`. */
  readonly noun: H["noun"];
  /** Of its list in a scene file. */
  readonly about: About;
  readonly limit: number;
  /** Of one entry, `entryFields` included. */
  readonly schema: z.ZodType<Entry>;
  /** What one entry adds to the scene's totals, which are checked before anything is built. */
  weigh?(entry: Entry): Partial<Totals>;
  /** Loads what `build` needs, if the scene has any entry. */
  prepare?(entries: readonly Entry[]): Promise<void>;
  /** Runs once per scene. The paths in an error that it throws count from the entry. */
  build(world: World, entry: Omit<Entry, keyof Named>, names: Names): H;
  /** What the scene's author should know of how an entry was built. */
  warnings?(world: World, handle: H): readonly string[];
  /** Its bodies for `inspect().bodies`, each named "entry.key". The key "" is the entry itself. */
  parts?(world: World, handle: H): Readonly<Record<string, Body>>;
  /** What a view needs of one entry that never changes. It goes into `scene.looks.things`. */
  looks?(world: World, handle: H): Looks;
  /** All else that a view needs of one entry in one frame. It goes under the component's key. */
  inspect?(world: World, handle: H): Seen;
  readonly actions?: readonly Action[];
  readonly measures?: readonly Measure[];
  readonly commands?: readonly SceneCommand[];
  /** Metrics that count events, by their names. */
  readonly counters?: Readonly<Record<string, { event: WorldEvent["type"]; marker?: string }>>;
}

/** Infers a component's types. */
export function component<Entry extends Named, H extends Handle, Seen = never, Looks = undefined>(
  declared: Component<Entry, H, Seen, Looks>,
): Component<Entry, H, Seen, Looks> {
  return declared;
}

/** One of the kinds of object that a list in a scene, or a command, may be. */
export interface Variant<Args extends unknown[], Result> {
  readonly tag: string;
  readonly schema: z.ZodObject;
  use(entry: object, ...args: Args): Result;
}

function variantsOf<Args extends unknown[], Result>(key: "kind" | "type") {
  return <Shape extends z.ZodRawShape>(
    tag: string,
    description: string,
    fields: Shape,
    use: (entry: z.output<z.ZodObject<Shape>>, ...args: Args) => Result,
  ): Variant<Args, Result> => ({
    tag,
    schema: z.object({ [key]: z.literal(tag), ...fields }).meta({ description }),
    use,
  });
}

/** Channels of an agent, and what they do. It must cope with things that have since broken. */
export interface Drive {
  readonly channels: readonly Channel[];
  /** The body, joint, vehicle or character that it drives, and the axis if that is a joint. */
  readonly target: Handle;
  readonly axis?: Axis;
  /** Before each step, with this drive's own values, clamped. `thrust` scales a force of its own. */
  apply(world: World, values: ArrayLike<number>, thrust: number): void;
  /** After each step. */
  release?(world: World): void;
}

export interface MeasureContext {
  /** It has no old value. */
  readonly isFirst: boolean;
  /** Seconds since this measure was last read; 0 if no frame has run since. */
  readonly elapsed: number;
  /** The action being held, from −1 to 1 across each channel's range. Empty when none is. */
  readonly effort: readonly number[];
  /** By index: the new values of earlier measures, and the old ones from this one on. */
  readonly values: ArrayLike<number>;
  readonly index: number;
}

/** Reads one number from a world, and changes nothing. */
export type Gauge = (world: World, context: MeasureContext) => number;

/** `world` is the scene's first, for checks. Paths in errors count from the entry. */
export type Action = Variant<[names: Names, world: World], Drive>;
export type Measure = Variant<[names: Names, world: World], Gauge>;
/** Returns JSON or nothing. If it throws, the world is put back. */
export type SceneCommand = Variant<[names: Names, world: World], unknown>;

export const action = variantsOf<[names: Names, world: World], Drive>("kind");
/** Measures are what rewards, goals, endings and observations are made of. */
export const measure = variantsOf<[names: Names, world: World], Gauge>("kind");
export const command = variantsOf<[names: Names, world: World], unknown>("type");
