/** The track picker, and what a circuit says about itself. */
import { listPresets, presetSource } from "worldfork";
import type { ArenaScene } from "worldfork/arena";
import type { Json } from "../../state/fields.js";
import { active } from "../../state/run.js";
import { openPreset } from "../../state/tasks.js";
import { Section } from "../../ui/section.js";
import { TrackMap } from "./track-map.js";
import "./tracks.css";

export const circuitOf = (source: Json) =>
  source.circuit as { difficulty?: string; description?: string } | undefined;

const TRACKS = listPresets()
  .filter(({ kind }) => kind === "arena")
  .map((preset) => ({ ...preset, source: presetSource(preset.name) }))
  .filter(({ source }) => circuitOf(source));

export function Tracks({ scene: { looks, spec } }: { scene: ArenaScene }) {
  if (!looks.circuit) return null;
  const { name, difficulty, direction, link } = looks.circuit;
  return (
    <Section title="Track" aside={<span class="note">{name}</span>}>
      <div class="tracks">
        {TRACKS.map((track) => (
          <button
            key={track.name}
            type="button"
            title={track.title}
            aria-label={track.title}
            aria-pressed={track.name === active.value?.task.preset}
            onClick={() => openPreset(track.name)}
          >
            <TrackMap source={track.source} />
          </button>
        ))}
      </div>
      <p class="note">
        {[difficulty, `${spec.gates.length} gates`, direction].filter(Boolean).join(" · ")}
        {link && " · "}
        {link && (
          <a href={link} target="_blank" rel="noreferrer">
            Source
          </a>
        )}
      </p>
    </Section>
  );
}
