import type { Batch, Inspection } from "../batch.js";
import type { Scene } from "../scene.js";
import type { Camera } from "./camera.js";
import { render } from "./render.js";
import type { Solid } from "./solids.js";

/** What a 3D kind makes once for each scene. */
export type Stage<World> = (world: World) => { solids: Solid[]; camera: Camera };

/** A 3D kind's `draw`. `start` is the scene's first world before any jitter, to aim the camera by. */
export function drawStage<World extends Inspection, S extends Scene<Batch<World>>>(
  createStage: (scene: S, start: World) => Stage<World>,
) {
  const stages = new WeakMap<S, Stage<World>>();
  return async (scene: S, world: World, width: number, height: number): Promise<Uint8Array> => {
    let stage = stages.get(scene);
    if (!stage) {
      const batch = await scene.createBatch({ worlds: 1, threads: 1, jitter: false });
      try {
        stage = createStage(scene, batch.inspect(0));
      } finally {
        batch.dispose();
      }
      stages.set(scene, stage);
    }
    const { solids, camera } = stage(world);
    return render(solids, camera, width, height);
  };
}
