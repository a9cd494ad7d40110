/** The orders so far, newest first. They come from the recording, so a replay has them too. */
import { useComputed, useSignal, useSignalEffect } from "@preact/signals";
import * as z from "zod";
import { TICK_RATE, TURN_TICKS } from "#lib/kinds/locomotion/spec.js";
import { position } from "../../timeline/playback.js";
import { reel } from "../../timeline/reel.js";
import { figure, words } from "../../ui/format.js";
import { Section } from "../../ui/section.js";
import { game } from "./shown.js";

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

function Line({ entry, body }: { entry: Entry; body?: string }) {
  const { turn, source, say, repaired, order } = entry;
  const marks = [
    body,
    Object.hasOwn(SOURCES, source) && SOURCES[source],
    repaired > 0 && "repaired",
  ];
  return (
    <li data-source={source}>
      <time>{figure(((turn - 1) * TURN_TICKS) / TICK_RATE, 1)} s</time>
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

export function Feed() {
  const entries = useSignal<Entry[]>([]);
  // The recording is read again once a turn, and not on every frame.
  const turn = useComputed(() => {
    const frames = reel.value?.frames.value ?? 0;
    return `${reel.value?.decisions.value} ${Math.ceil((game.value?.world.frame ?? 0) / TURN_TICKS)} ${frames > 1}`;
  });
  useSignalEffect(() => {
    const from = turn.value && reel.value;
    let isWanted = true;
    void (async () => {
      // The timeline reports a recording that cannot be read.
      const events = from
        ? await from
            .read()
            .then((recording) => recording.events())
            .catch(() => [])
        : [];
      if (isWanted)
        entries.value = events.flatMap(
          ({ frame, event }) => orderEvent.safeParse({ ...event, frame }).data ?? [],
        );
    })();
    return () => {
      isWanted = false;
    };
  });
  const shown = entries.value.filter(({ frame }) => frame <= (position.value ?? Infinity));
  return (
    <Section title="Orders">
      {shown.length === 0 && <p class="note">None yet. There is one every 1.5 s.</p>}
      <ol class="order-feed" aria-label="Orders">
        {shown.toReversed().map((entry) => (
          <Line key={entry.frame} entry={entry} body={game.value?.spec.stages[entry.stage]?.name} />
        ))}
      </ol>
    </Section>
  );
}
