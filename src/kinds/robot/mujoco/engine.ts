/** Loads worlds into MuJoCo, steps them, and notices what MuJoCo would pass over in silence. */
import type { MjData, MjModel } from "@mujoco/mujoco";
import { messageOf } from "../../../core/errors.js";
import type { Fault } from "../inspection.js";
import { type Layout, MAX_MAGNITUDE, type RobotState, TIME } from "../state.js";
import { PHYSICS_FIELDS } from "../structure.js";
import type { CompiledModel } from "./models.js";
import { guarded, type MuJoCo } from "./runtime.js";

/**
 * How much has been worked out from the state. A step leaves all of it out of date, and each stage
 * costs more than the last, so a task asks for no more than it reads.
 */
export const Stage = {
  state: 0,
  poses: 1,
  centres: 2,
  velocities: 3,
  contacts: 4,
  actuators: 5,
  forces: 6,
};

interface Copy {
  readonly view: Float64Array | Int32Array;
  /** Where it lies in a state. */
  readonly first: number;
}

export class Engine {
  readonly mujoco: MuJoCo;
  readonly model: MjModel;
  readonly data: MjData;
  /** Counted in every time step of the last frame. */
  contacts = 0;
  /** Whether `mj_step2` after `mj_step1` gives the very bits of `mj_step`. */
  private readonly canSplitStep: boolean;
  private readonly faultCounters: readonly { at: number; fault: Fault }[];
  private stage = Stage.state;
  private views: ReturnType<Engine["viewArrays"]>;

  constructor(
    { mujoco, model, data }: CompiledModel,
    private readonly layout: Layout,
    private readonly substeps: number,
  ) {
    this.mujoco = mujoco;
    this.model = model;
    this.data = data;
    const { mjtIntegrator: integrators, mjtWarning: warnings } = mujoco;
    const splittable = [
      integrators.mjINT_EULER,
      integrators.mjINT_IMPLICIT,
      integrators.mjINT_IMPLICITFAST,
    ];
    this.canSplitStep = splittable.some(({ value }) => value === model.opt.integrator);
    const counters = (fault: Fault, ...kinds: { value: number }[]) =>
      kinds.map(({ value }) => ({ at: 2 * value + 1, fault }));
    this.faultCounters = [
      ...counters(
        "unstable",
        warnings.mjWARN_BADQPOS,
        warnings.mjWARN_BADQVEL,
        warnings.mjWARN_BADQACC,
      ),
      ...counters("memory", warnings.mjWARN_CONTACTFULL, warnings.mjWARN_CNSTRFULL),
    ];
    this.views = this.viewArrays();
  }

  /** All of MuJoCo's memory. It is valid until the next call into MuJoCo. */
  get heap(): Float64Array {
    return this.arrays.heap;
  }

  /** Another engine may have used the same `MjData` since, so this copies everything. */
  load(state: RobotState): void {
    const { inputs, warnings } = this.arrays;
    for (const { view, first } of inputs) {
      for (let i = 0; i < view.length; i++) view[i] = state[first + i];
    }
    for (const { at } of this.faultCounters) warnings[at] = 0;
    this.data.time = state[TIME];
    this.stage = Stage.state;
  }

  store(state: number[]): void {
    for (const { view, first } of this.arrays.physics) {
      for (let i = 0; i < view.length; i++) state[first + i] = view[i];
    }
    state[TIME] = this.data.time;
  }

  /** Runs one frame. After a fault the engine holds nothing of use, until the next `load`. */
  step(action: ArrayLike<number>): Fault | undefined {
    const { ctrl } = this.arrays;
    for (let i = 0; i < ctrl.length; i++) ctrl[i] = action[i];
    return this.attempt(this.runSubsteps) ?? (this.isSound() ? undefined : "unstable");
  }

  /** Works out the present state as far as `stage`. */
  update(stage: number): Fault | undefined {
    if (stage <= this.stage) return undefined;
    const { mujoco, model, data, stage: done } = this;
    this.stage = stage;
    if (stage >= Stage.contacts) {
      return this.attempt(() => {
        if (done < Stage.contacts) mujoco.mj_step1(model, data);
        if (stage === Stage.actuators) mujoco.mj_fwdActuation(model, data);
        if (stage === Stage.forces)
          mujoco.mj_forwardSkip(model, data, mujoco.mjtStage.mjSTAGE_VEL.value, 0);
      });
    }
    if (done < Stage.poses) mujoco.mj_kinematics(model, data);
    if (done < Stage.centres && stage >= Stage.centres) mujoco.mj_comPos(model, data);
    if (stage === Stage.velocities) mujoco.mj_comVel(model, data);
    return undefined;
  }

  /** Runs calls that can fail, and tells how they did. */
  attempt(work: () => void): Fault | undefined {
    try {
      guarded(this.mujoco, work);
    } catch (error) {
      // A call that was cut short has left MuJoCo's own stack in use.
      this.mujoco.mj_resetData(this.model, this.data);
      return /memory|stack overflow|arena/i.test(messageOf(error)) ? "memory" : "unstable";
    }
    const { warnings } = this.arrays;
    for (const { at, fault } of this.faultCounters) if (warnings[at] !== 0) return fault;
    return undefined;
  }

  private readonly runSubsteps = (): void => {
    const { mujoco, model, data } = this;
    const isHalfDone = this.canSplitStep && this.stage >= Stage.contacts;
    this.stage = Stage.state;
    this.contacts = 0;
    for (let substep = 0; substep < this.substeps; substep++) {
      if (substep === 0 && isHalfDone) mujoco.mj_step2(model, data);
      else mujoco.mj_step(model, data);
      this.contacts += data.ncon;
    }
  };

  /** MuJoCo would only look at the start of its next step. */
  private isSound(): boolean {
    for (const { view } of this.arrays.physics) {
      for (let i = 0; i < view.length; i++) if (!(Math.abs(view[i]) <= MAX_MAGNITUDE)) return false;
    }
    return true;
  }

  /** Every view is emptied when MuJoCo's memory grows. */
  private get arrays() {
    if (this.views.heap.length === 0) this.views = this.viewArrays();
    return this.views;
  }

  private viewArrays() {
    const { data, layout, mujoco } = this;
    const present = (copies: Copy[]) => copies.filter(({ view }) => view.length > 0);
    const physics = present(
      PHYSICS_FIELDS.map((field) => ({ view: data[field], first: layout[field].first })),
    );
    const mocaps = present([
      { view: data.mocap_pos, first: layout.target_pos.first },
      { view: data.mocap_quat, first: layout.target_quat.first },
    ]);
    // `data.warning` takes a third as long to read as a step takes. In `mjData` its pairs of a detail
    // and a count follow this array; a test of each fault guards that.
    const { buffer, byteOffset, byteLength }: Float64Array = data.solver_fwdinv;
    return {
      heap: new Float64Array(buffer),
      warnings: new Int32Array(
        buffer,
        byteOffset + byteLength,
        2 * mujoco.mjtWarning.mjNWARNING.value,
      ),
      ctrl: data.ctrl as Float64Array,
      physics,
      inputs: [...physics, ...mocaps],
    };
  }
}
