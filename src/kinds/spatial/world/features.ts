/** The tables of the features, for the few jobs that go across all of them. */
import type { Character } from "../characters/characters.js";
import type { CharacterSpec, ControllerState } from "../characters/model.js";
import type { Platform, PlatformSpec } from "../characters/platforms.js";
import type { Cloth, ClothSpec, ClothState } from "../cloth/cloth.js";
import type { Destructible, StructureSpec, StructureState } from "../destruction/structure.js";
import type { Ragdoll, RagdollSpec, RagdollState } from "../ragdolls/drive.js";
import type { Rope, RopeSpec } from "../ropes/ropes.js";
import type { Vehicle, VehicleSpec, VehicleState } from "../vehicles/model.js";
import type { Core } from "./core.js";
import type { Table } from "./table.js";

/** By their nouns. */
export interface FeatureTables {
  ragdoll: Table<Ragdoll, RagdollSpec, RagdollState>;
  rope: Table<Rope, RopeSpec>;
  platform: Table<Platform, PlatformSpec>;
  character: Table<Character, CharacterSpec, ControllerState>;
  vehicle: Table<Vehicle, VehicleSpec, VehicleState>;
  destructible: Table<Destructible, StructureSpec, StructureState>;
  cloth: Table<Cloth, ClothSpec, ClothState>;
}

export function tableOf<Noun extends keyof FeatureTables>(
  core: Core,
  noun: Noun,
): FeatureTables[Noun] {
  return core.features.find((feature) => feature.noun === noun)?.table as never;
}
