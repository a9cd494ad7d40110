import { loadScene } from "worldfork";
import { raceRollouts } from "../workload.js";

globalThis.measure = async (source, timing) =>
  (await raceRollouts([[await loadScene(source)]], timing))[0];
