/** A locomotion body in MuJoCo's WebAssembly build, under the rollout workload. */
import loadMujoco from "@mujoco/mujoco";
import { Random } from "worldfork";

const TIMESTEP = 0.01;
/** MuJoCo has no batches: it runs worlds one after another, so a few give its rate. */
const WORLDS = 16;

/** A link's frame is at its near end, and the link hangs down from there. */
function linkXml(body, link, name) {
  const length = 2 * link.half_length;
  const limbs = body.limbs.filter(({ parent }) => parent === name);
  const children = limbs.map(
    (limb) => `
    <body pos="0 0 ${limb.end === "near" ? 0 : -length}" euler="0 ${-(limb.mount ?? 0)} 0">
      <joint name="${limb.joint}" range="${limb.limits.join(" ")}" armature="0.1" damping="3"/>
      ${linkXml(body, limb, limb.name)}
    </body>`,
  );
  const shape = `fromto="0 0 0 0 0 ${-length}" size="${link.radius}" mass="${link.mass}"`;
  return `<geom type="capsule" ${shape} contype="1" conaffinity="0"/>${children.join("")}`;
}

export function modelXml(body, drive, height) {
  const actuators = body.limbs.map(({ joint, torque }) =>
    drive === "torques"
      ? `<motor joint="${joint}" gear="${torque}"/>`
      : `<position joint="${joint}" kp="${body.servo.kp}" forcerange="${-torque} ${torque}"/>`,
  );
  return `
  <mujoco>
    <option timestep="${TIMESTEP}"/>
    <default><joint axis="0 -1 0"/><geom friction="0.9"/></default>
    <worldbody>
      <geom type="plane" size="100 1 1" contype="0" conaffinity="1"/>
      <body pos="0 0 ${height}">
        <joint type="slide" axis="1 0 0"/><joint type="slide" axis="0 0 1"/><joint/>
        <body euler="0 ${-body.torso.angle} 0">${linkXml(body, body.torso, "torso")}</body>
      </body>
    </worldbody>
    <actuator>${actuators.join("")}</actuator>
  </mujoco>`;
}

/** Returns a run that reports the time that it simulated, in the scene's frames. */
export async function mujocoRollout(scene, body, height, { steps, frames }) {
  const mujoco = await loadMujoco();
  const model = mujoco.MjModel.from_xml_string(modelXml(body, scene.spec.drive, height));
  const data = new mujoco.MjData(model);
  const substeps = Math.round((frames * scene.dt) / TIMESTEP);
  const random = new Random(1);
  return () => {
    let seconds = 0;
    for (let world = 0; world < WORLDS; world++) {
      mujoco.mj_resetData(model, data);
      for (let step = 0; step < steps; step++) {
        data.ctrl.set(scene.channels.map(({ low, high }) => low + (high - low) * random.uniform()));
        for (let i = 0; i < substeps; i++) mujoco.mj_step(model, data);
      }
      seconds += data.time;
    }
    return seconds / scene.dt;
  };
}
