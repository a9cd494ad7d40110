/** Two variants from the frame on show. */
import { Copy, GitFork } from "lucide-preact";
import { loadScene, type Scene } from "worldfork";
import { shownState } from "../../state/playback.js";
import { type ActiveRun, active, pause } from "../../state/run.js";
import { shownReadout } from "../../state/view.js";
import { IconButton } from "../../ui/button.js";
import { figure } from "../../ui/format.js";
import { Branches, type Fork, openFork } from "./branches.js";
import { type Form, formOf, shownValue } from "./draft.js";
import { Launcher, Options, ResetForm, VariantCard } from "./forms.js";
import { createJob } from "./job.js";
import { Kept } from "./kept.js";
import { Latest } from "./latest.js";
import { forkSpec } from "./spec.js";

type StoredFork = Pick<Fork, "spec" | "branches"> & Pick<Scene, "source">;

const ALREADY_THERE = "It already meets the goal.\nSet a higher one, or turn off Stop at success.";

const result = new Kept<Fork>(
  "experiments.fork",
  async (stored) => {
    const { source, spec, branches } = stored as StoredFork;
    const scene = await loadScene(source, { plugins: active.peek()?.spec.plugins });
    return openFork(scene, spec, branches);
  },
  ({ scene, spec, branches }): StoredFork => ({ source: scene.source, spec, branches }),
);
const job = createJob("Cannot fork this frame", result);

function start(run: ActiveRun, form: Form): void {
  pause();
  void job.start(
    async (tasks, onProgress) => {
      const spec = forkSpec(form);
      const branches = await tasks.fork(spec, await shownState(true), run.spec, onProgress);
      if (branches.every(({ outcome }) => outcome.frames === 0)) {
        throw new Error(branches[0].outcome.terminal ? "Its world has ended." : ALREADY_THERE);
      }
      return openFork(run.scene, spec, branches);
    },
    (fork) => void result.set(fork),
  );
}

/** Each setting in which the two differ, defaults included. */
function differences({ variants: [a, b], isFitted }: Form): string {
  const changes = a.fields.flatMap((field) => {
    const other = b.fields.find(({ key }) => key === field.key);
    if (!other || (isFitted && field.key === "walkers")) return [];
    const [first, second] = [shownValue(field, a.changes), shownValue(other, b.changes)];
    return first === second ? [] : `${field.title}: ${first} against ${second}`;
  });
  return changes.join(" · ") || "The two are the same, so their branches will be too.";
}

export function ForkAndCompare({ run }: { run: ActiveRun }) {
  const form = formOf(run, true);
  return (
    <>
      <div class="card-grid">
        <Options form={form} first={["seed"]} />
        {[0, 1].map((index) => (
          <VariantCard key={index} form={form} index={index}>
            <IconButton
              label="Copy to the other"
              glyph={Copy}
              onClick={() => form.setVariants((all) => all.with(1 - index, all[index]))}
            />
          </VariantCard>
        ))}
      </div>
      <Launcher
        job={job}
        label={`Fork frame ${figure(shownReadout.value?.world.frame ?? 0)}`}
        glyph={GitFork}
        start={() => start(run, form)}
      >
        <p class="note intent">{differences(form)}</p>
        <ResetForm form={form} />
      </Launcher>
      <Latest result={result}>{(fork) => <Branches key={fork} fork={fork} />}</Latest>
    </>
  );
}
