/** Forking, reading and writing 1024 worlds, beside a plain copy of as many bytes. */
import { createBatch, Random } from "worldfork";
import { race, row } from "../measure.js";

const WORLDS = 1024;
/** Calls between two looks at the clock. */
const REPEATS = 20;

export default async function* ({ task, timing }) {
  for (const name of ["racing", "mining"]) {
    const batch = await createBatch(await task(name), { worlds: WORLDS });
    const random = new Random(1);
    const sources = Int32Array.from({ length: WORLDS }, () => random.integer(WORLDS));
    const [rows, copy, bytes] = [batch.getStates(), batch.getStates(), batch.serialize()];
    const calls = {
      copy: () => copy.set(rows),
      gather: () => batch.gather(sources),
      getStates: () => batch.getStates(copy),
      setStates: () => batch.setStates(rows),
      serialize: () => batch.serialize(),
      deserialize: () => batch.deserialize(bytes),
    };
    const runs = Object.values(calls).map((call) => () => {
      for (let i = 0; i < REPEATS; i++) call();
      return REPEATS * WORLDS;
    });
    const [plain, ...rates] = await race(runs, {
      ...timing,
      milliseconds: timing.milliseconds / 4,
    });
    for (const [i, call] of Object.keys(calls).slice(1).entries()) {
      const target = call === "gather" ? { atLeast: 0.5 } : undefined;
      const work = `${name} (${batch.rowBytes} bytes), ${call}`;
      yield row(work, "worlds/s", rates[i], { name: "memory copy", ...plain }, target);
    }
    batch.dispose();
  }
}
