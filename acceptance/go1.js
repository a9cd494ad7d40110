/** Unitree's Go1 from MuJoCo Menagerie, which is not part of this project, under plans from a simpler model. */
import { loadSceneFile } from "worldfork/node";
import { mean } from "../test/support/numbers.js";
import { costOf, report, reportShare, runTrials } from "./trials.js";

const [SECONDS, METRES] = [6, 2];
/** Diagonal pairs lift together, at 2 Hz. */
const PHASES = { FR: 0, RL: 0, FL: 0.5, RR: 0.5 };

const feet = Object.entries(PHASES).map(
  ([foot, phase]) => `position('${foot}').z - 0.02 - 0.06 * wave(2, ${phase})`,
);

/** A trot at 0.5 m/s. The physics is the model's own: five of its steps of 2 ms make a frame. */
const TASK = {
  engine: "mujoco",
  substeps: 5,
  keyframe: "home",
  measures: [
    { name: "distance", value: "position('trunk').x" },
    { name: "height", value: "position('trunk').z" },
    { name: "up", value: "zaxis('trunk').z" },
  ],
  rewards: {
    upright: { value: "smooth_norm(zaxis('trunk').xy, 0.1)", weight: -3 },
    height: { value: "smooth_abs(height - 0.27, 0.04)", weight: -10 },
    pace: { value: "smooth_norm(velocity('trunk').xy - [0.5, 0], 0.1)", weight: -1 },
    heading: { value: "smooth_abs(xaxis('trunk').y, 0.1)", weight: -0.5 },
    calm: {
      value: "quadratic([angular_velocity('trunk'), 3 * velocity('trunk').z])",
      weight: -0.04,
    },
    posture: { value: "quadratic(slice(qpos() - keyframe('home'), 7))", weight: -0.04 },
    gait: { value: `smooth_abs([${feet.join(", ")}], 0.03)`, weight: -2 },
  },
  terminal: "up < 0.7 || height < 0.15",
  controller_defaults: { spline_sigma: 0.05 },
  evaluation: { metric: "distance", target: METRES, seconds: SECONDS },
};

/** One step a frame, on the feet alone. */
const SIMPLER = {
  engine: "compiled",
  substeps: 1,
  options: { timestep: 0.01, integrator: "implicitfast", cone: "pyramidal", impratio: 1 },
  simplify: { collide: Object.keys(PHASES), self_collision: false, condim: 3, dry_friction: false },
};

export async function go1Scenes(file) {
  const scene = await (await loadSceneFile(file)).derive(TASK);
  return { scene, model: await scene.derive(SIMPLER) };
}

export async function go1({ go1File, seeds, threads }) {
  if (!go1File) return console.log("Skipped: give --go1 the path of its scene.xml.");
  const { scene, model } = await go1Scenes(go1File);
  const trials = await runTrials(scene, { seeds, threads, seconds: SECONDS, models: [model] });
  const distances = trials.map(({ metrics }) => metrics.distance);
  const range = `${Math.min(...distances).toFixed(2)} to ${Math.max(...distances).toFixed(2)}`;
  const figure = `${mean(distances).toFixed(2)} m (${range}); ${costOf(trials).toFixed(2)} CPU s per simulated s`;
  report("go1", figure, `≥ ${METRES} m in ${SECONDS} s`, mean(distances) >= METRES);
  reportShare(
    "go1",
    `${METRES} m and no fall`,
    trials,
    ({ success, terminal }) => success && !terminal,
  );
}
