import { createBatch, loadScene } from "worldfork";

/** One line for each kind of scene, after a few frames on two threads. */
export async function describeWorlds() {
  const lines = [];
  for (const name of ["racing", "cheetah", "crane"]) {
    const scene = await loadScene(name);
    const batch = await createBatch(scene, { worlds: 8, threads: 2 });
    batch.step(new Float32Array(8 * scene.channels.length).fill(0.5), 5);
    lines.push(`${scene.kind} on ${batch.threads} threads: ${batch.hash(7)}`);
    batch.dispose();
  }
  return lines.join("\n");
}
