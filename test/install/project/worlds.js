import { createBatch, loadScene } from "worldfork";

export const PENDULUM = `<robot name="pendulum">
  <link name="stand"/>
  <link name="rod">
    <collision><origin xyz="0 0 -0.2"/><geometry><box size="0.02 0.02 0.4"/></geometry></collision>
  </link>
  <joint name="pivot" type="continuous"><parent link="stand"/><child link="rod"/></joint>
</robot>`;

/** One line for each kind of scene, after a few frames on two threads. */
export async function describeWorlds() {
  const lines = [];
  for (const source of ["racing", "cheetah", "crane", { kind: "robot", xml: PENDULUM }]) {
    const scene = await loadScene(source);
    const batch = await createBatch(scene, { worlds: 8, threads: 2 });
    batch.step(new Float32Array(8 * scene.channels.length).fill(0.5), 5);
    lines.push(`${scene.kind} on ${batch.threads} threads: ${batch.hash(7)}`);
    batch.dispose();
  }
  return lines.join("\n");
}
