import { Group } from "three";
import type { Materials } from "../../../render/materials.js";
import { Instances } from "../../../render/models/instances.js";
import { buildModel, type ModelBuilder } from "../../../render/models/modeller.js";
import type { Theme } from "../../../render/theme.js";

/** All the instanced models of one scene. They are emptied, refilled and drawn together. */
export class SceneModels {
  readonly root = new Group();
  private readonly all: Instances[] = [];

  constructor(
    readonly theme: Theme,
    private readonly materials: Materials,
  ) {}

  add(builder: ModelBuilder, capacity: number, detailed = true): Instances {
    const model =
      capacity > 0 ? buildModel(builder, this.theme, detailed) : { parts: [], effects: [] };
    const instances = new Instances(model, capacity, this.materials);
    this.all.push(instances);
    this.root.add(instances.root);
    return instances;
  }

  clear(): void {
    for (let i = 0; i < this.all.length; i++) this.all[i].clear();
  }

  commit(): void {
    for (let i = 0; i < this.all.length; i++) this.all[i].commit();
  }
}
