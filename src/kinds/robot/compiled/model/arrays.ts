/** Copies of a compiled model's arrays and flags. Each look at the binding's own costs a microsecond. */
import type { MjData, MjModel } from "@mujoco/mujoco";
import { rowOf } from "../../mujoco/describe.js";
import type { CompiledModel } from "../../mujoco/models.js";
import type { MuJoCo } from "../../mujoco/runtime.js";
import type { Range } from "../../structure.js";

type Suffixes<Names, Prefix extends string> = Names extends `${Prefix}${infer Rest}` ? Rest : never;

/** @internal */
export class ModelArrays {
  readonly mujoco: MuJoCo;
  readonly model: MjModel;
  /** Scratch: whoever else uses it loads a whole world first. */
  readonly data: MjData;
  private readonly copies = new Map<keyof MjModel, number[]>();
  private readonly disabled: number;

  constructor({ mujoco, model, data }: CompiledModel) {
    this.mujoco = mujoco;
    this.model = model;
    this.data = data;
    this.disabled = model.opt.disableflags;
  }

  all(name: keyof MjModel): number[] {
    const copy = this.copies.get(name) ?? Array.from<number>(this.model[name]);
    this.copies.set(name, copy);
    return copy;
  }

  at(name: keyof MjModel, index: number): number {
    return this.all(name)[index];
  }

  row(name: keyof MjModel, index: number, width: number): number[] {
    return rowOf(this.all(name), index, width);
  }

  /** Undefined unless the array `limited` says that it applies. */
  range(name: keyof MjModel, limited: keyof MjModel, index: number): Range | undefined {
    const [low, high] = this.row(name, index, 2);
    return this.at(limited, index) ? [low, high] : undefined;
  }

  /** Whether none of these has been switched off. */
  has(...features: Suffixes<keyof MuJoCo["mjtDisableBit"], "mjDSBL_">[]): boolean {
    const bits = this.mujoco.mjtDisableBit;
    return features.every((feature) => (this.disabled & bits[`mjDSBL_${feature}`].value) === 0);
  }

  /** The name of a value of one of MuJoCo's enumerations, as MJCF mostly spells it. */
  nameIn(values: object, value: number): string {
    const [name = ""] = Object.entries(values).find(([, each]) => each?.value === value) ?? [];
    return name.slice(name.indexOf("_") + 1).toLowerCase();
  }
}
