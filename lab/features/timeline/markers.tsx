/** A recording's markers: as ticks and notes along the track, and as a list to jump by. */
import { computed } from "@preact/signals";
import type { Marker } from "worldfork";
import {
  lastFrame,
  lineage,
  position,
  secondsAt,
  seek,
  shownIndex,
  timeline,
} from "../../state/playback.js";
import { compact } from "../../state/shell.js";
import { figure } from "../../ui/format.js";

/** The list holds this many event markers (gates, pickups…) around the frame on show. */
const LISTED = 300;
/** Places along the track: markers that share one are drawn once. */
const PLACES = 400;
const FLAGS = 3;

const LOOKS = ["note", "lap", "goal", "end"];

const markers = computed(
  () => timeline.value?.markers.value.toSorted((a, b) => a.frame - b.frame) ?? [],
);
const ofType = (wanted: string) =>
  computed(() => markers.value.filter(({ type }) => type === wanted));
const [notes, laps] = [ofType("note"), ofType("lap")];

/** A lap's has the time since the lap before it, where the recording holds all of that. */
function labelOf({ type, label, frame }: Marker): string {
  if (type !== "lap") return label;
  const leadsHere = lineage.value.leadsTo(frame);
  const before = laps.value.findLast((lap) => lap.frame < frame && leadsHere(lap.frame));
  if (!before && secondsAt(0) > 0) return label;
  return `${label} in ${figure(secondsAt(frame) - secondsAt(before?.frame ?? 0), 2)} s`;
}

function lookOf({ type, cut }: Marker): string {
  if (cut) return "cut";
  return LOOKS.includes(type) ? type : "event";
}

export function Ticks() {
  const paths = new Map<string, Set<number>>([["event", new Set()]]);
  for (const marker of markers.value) {
    const places = paths.get(lookOf(marker)) ?? new Set();
    paths.set(
      lookOf(marker),
      places.add(Math.round((PLACES * marker.frame) / Math.max(1, lastFrame.value))),
    );
  }
  return (
    <svg viewBox={`0 0 ${PLACES} 1`} preserveAspectRatio="none" aria-hidden="true">
      {Array.from(paths, ([look, places]) => (
        <path
          key={look}
          class={look}
          d={Array.from(places, (x) => `M${x} ${look === "event" ? 0.4 : 0}V1`).join("")}
        />
      ))}
    </svg>
  );
}

/** The notes and laps nearest to the frame on show, each written up to its tick or as near as fits. */
export function Flags() {
  const distance = ({ frame }: Marker): number => Math.abs(frame - shownIndex.value);
  const flags = [...notes.value, ...laps.value]
    .sort((a, b) => distance(a) - distance(b))
    .slice(0, compact.value ? 1 : FLAGS)
    .sort((a, b) => a.frame - b.frame);
  const ends = [0, ...flags.map(({ frame }) => frame), lastFrame.value];
  const columns = ends.slice(1).map((end, at) => `minmax(auto, ${Math.max(1, end - ends[at])}fr)`);
  return (
    <div class="flags" style={{ gridTemplateColumns: columns.join(" "), "--count": flags.length }}>
      {flags.map((flag, index) => (
        <div key={index} class={flag.type} title={labelOf(flag)}>
          <span>{labelOf(flag)}</span>
        </div>
      ))}
    </div>
  );
}

const events = computed(() => markers.value.filter((marker) => lookOf(marker) === "event"));
/** The first event in the list. It moves in large steps, so the list is not rebuilt every frame. */
const firstListed = computed(() => {
  const at = position.value ?? Infinity;
  const before = events.value.filter(({ frame }) => frame < at).length;
  return Math.max(0, ((Math.floor((3 * before) / LISTED) - 1) * LISTED) / 3);
});

export function MarkerList() {
  const near = new Set(events.value.slice(firstListed.value, firstListed.value + LISTED));
  const listed = markers.value.filter((marker) => lookOf(marker) !== "event" || near.has(marker));
  return (
    <select
      class="markers"
      aria-label="Go to a marker"
      disabled={listed.length === 0}
      value=""
      onChange={({ currentTarget: list }) => {
        void seek(Number(list.value));
        list.value = "";
      }}
    >
      <option value="" hidden>
        Markers
      </option>
      {listed.map((marker, index) => (
        <option key={index} value={marker.frame}>
          {figure(secondsAt(marker.frame), 1)} s · {labelOf(marker)}
        </option>
      ))}
    </select>
  );
}
