/** One workload for a robot, in a batch and in a bare loop of MuJoCo. Each run returns its time steps. */
import { posix } from "node:path";
import loadMujoco from "@mujoco/mujoco";
import { Random } from "worldfork";

/** [world][step][channel]. */
export function randomActions({ channels }, { worlds, steps }) {
  const random = new Random(1);
  return Float32Array.from({ length: worlds * steps * channels.length }, (_, i) => {
    const { low, high } = channels[i % channels.length];
    return low + (high - low) * random.uniform();
  });
}

export function rolloutOf(batch, actions, { steps, frames }) {
  const start = batch.snapshot(0);
  return () => {
    batch.restore(start);
    return batch.rollout(actions, { steps, frames }).frames.reduce((a, b) => a + b);
  };
}

export const keyframeOf = ({ keyframes, source }) => keyframes.indexOf(source.keyframe);

/** The first few worlds under the same actions, in the least that a program could do. */
export async function bareLoop(scene, actions, { worlds, steps, frames }) {
  const mujoco = await loadMujoco({ printErr() {} });
  const { xml, model: main = "model.xml", files = { [main]: xml } } = scene.source;
  for (const [name, file] of Object.entries(files)) {
    const path = posix.join("/model", name);
    mujoco.FS.mkdirTree(posix.dirname(path));
    mujoco.FS.writeFile(path, file.base64 ? Buffer.from(file.base64, "base64") : file);
  }
  const model = mujoco.MjModel.from_xml_path(posix.join("/model", main));
  const data = new mujoco.MjData(model);
  const [{ ctrl }, keyframe] = [data, keyframeOf(scene)];
  return () => {
    for (let world = 0, at = 0; world < worlds; world++) {
      mujoco.mj_resetDataKeyframe(model, data, keyframe);
      for (let step = 0; step < steps; step++) {
        for (let i = 0; i < ctrl.length; i++) ctrl[i] = actions[at++];
        for (let frame = 0; frame < frames; frame++) mujoco.mj_step(model, data);
      }
    }
    return worlds * steps * frames;
  };
}
