/** What an experiment needs from Node or a browser. `#experiment-host` picks the one that fits. */
import type { Scene } from "../core/scene.js";
import type { Runner, Store } from "./conduct.js";
import type { Design } from "./design.js";

export const MAX_JOBS = 256;

export interface HostOptions {
  /** A folder for the trials and the reports. An experiment that it holds in part is resumed. */
  out?: string;
  /** Trials at a time. Default: one for each core. */
  jobs?: number;
  /** A `redis://` address. The trials then run in `worldfork worker` processes. */
  queue?: string;
  /** Called with each problem that does not stop the experiment, such as a misspelt key or a lost server. */
  onWarning?(message: string): void;
  /** @internal Experiments know no presets, so their host says which scenes are. */
  isPreset?(source: object): boolean;
}

export interface Session {
  runner: Runner;
  store?: Store;
  close?(): Promise<void>;
}

export type Host = (
  design: Design,
  scenes: readonly Scene[],
  options: HostOptions,
) => Promise<Session>;
