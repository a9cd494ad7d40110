import { Group } from "three";
import type { Materials } from "../../../render/materials.js";
import { Fleet } from "../../../render/models/fleet.js";
import { buildModel, type ModelBuilder } from "../../../render/models/modeller.js";
import type { Theme } from "../../../render/theme.js";

/** The fleets of one scene. They are emptied, refilled and drawn together. */
export class Depot {
  readonly root = new Group();
  private readonly fleets: Fleet[] = [];

  constructor(
    readonly theme: Theme,
    private readonly materials: Materials,
  ) {}

  fleet(builder: ModelBuilder, capacity: number, detailed = true): Fleet {
    const model =
      capacity > 0 ? buildModel(builder, this.theme, detailed) : { parts: [], effects: [] };
    const fleet = new Fleet(model, capacity, this.materials);
    this.fleets.push(fleet);
    this.root.add(fleet.root);
    return fleet;
  }

  clear(): void {
    for (let i = 0; i < this.fleets.length; i++) this.fleets[i].clear();
  }

  commit(): void {
    for (let i = 0; i < this.fleets.length; i++) this.fleets[i].commit();
  }
}
