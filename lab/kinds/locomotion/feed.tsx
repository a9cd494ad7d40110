/** The orders so far, newest first. They come from the recording, so a replay has them too. */
import { useEffect, useState } from "preact/hooks";
import type { LocomotionScene } from "worldfork/locomotion";
import * as z from "zod";
import type { ShownProps } from "../../state/kind.js";
import { lineage, shownIndex, timeline } from "../../state/playback.js";
import { figure, words } from "../../ui/format.js";
import { Section } from "../../ui/section.js";

const turnFrames = ({ turns }: LocomotionScene): number => turns?.frames ?? 1;

const SOURCES: Record<string, string> = { llm: "Model", fallback: "Fallback", person: "You" };

/** A recording may come from anywhere, so its events are checked before they are shown. */
const orderEvent = z.object({
  type: z.literal("order"),
  frame: z.number(),
  turn: z.number(),
  stage: z.number(),
  source: z.string(),
  say: z.string().default(""),
  repaired: z.number().default(0),
  order: z.object({ gait: z.string(), cadence: z.number(), power: z.number(), lean: z.number() }),
});

type Entry = z.output<typeof orderEvent>;

function Line({ entry, scene }: { entry: Entry; scene: LocomotionScene }) {
  const { turn, source, say, repaired, order } = entry;
  const marks = [
    scene.spec.stages[entry.stage]?.name,
    Object.hasOwn(SOURCES, source) && SOURCES[source],
    repaired > 0 && "repaired",
  ];
  return (
    <li data-source={source}>
      <time>{figure((turn - 1) * turnFrames(scene) * scene.dt, 1)} s</time>
      <p>
        <strong>{words(order.gait)}</strong> <small>{marks.filter(Boolean).join(" · ")}</small>
        <span>
          cadence {order.cadence}, power {order.power}, lean {figure(order.lean)}
        </span>
        {say && <q>{say}</q>}
      </p>
    </li>
  );
}

export function Feed({ scene, world }: ShownProps<LocomotionScene>) {
  const [entries, setEntries] = useState<Entry[]>([]);
  const from = timeline.value;
  // The recording is read again once a turn, and not on every frame.
  const turn = Math.ceil(world.frame / turnFrames(scene));
  useEffect(() => {
    let isWanted = true;
    from
      ?.read()
      .then((recording) => recording.events())
      // The timeline reports a recording that cannot be read.
      .catch(() => [])
      .then((events) => {
        const orders = events.flatMap(
          ({ frame, event }) => orderEvent.safeParse({ ...event, frame }).data ?? [],
        );
        if (isWanted) setEntries(orders);
      });
    return () => {
      isWanted = false;
    };
  }, [from, from?.decisions.value, turn]);

  // A person's order is logged after the step that reads it, and a policy's before.
  const leadsHere = lineage.value.leadsTo(shownIndex.value);
  const shown = entries.filter(
    ({ frame, source }) =>
      frame === shownIndex.value || leadsHere(source === "person" ? frame : frame + 1),
  );
  return (
    <Section title="Orders">
      {shown.length === 0 && <p class="note">None yet. There is one every 1.5 s.</p>}
      <ol class="order-feed" aria-label="Orders">
        {shown.toReversed().map((entry) => (
          <Line key={entry.frame} entry={entry} scene={scene} />
        ))}
      </ol>
    </Section>
  );
}
