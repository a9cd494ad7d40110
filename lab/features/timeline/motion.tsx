/** The track of the world's motion. */
import { computed, useSignal } from "@preact/signals";
import { MessageSquarePlus, Pause, Play } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import type { Marker } from "worldfork";
import {
  lastFrame,
  openedRecording,
  playing,
  playSpeed,
  position,
  seek,
  timeline,
  togglePlayback,
} from "../../state/playback.js";
import { active, pause } from "../../state/run.js";
import { openDialog } from "../../state/shell.js";
import { Button, IconButton } from "../../ui/button.js";
import { Dialog } from "../../ui/dialog.js";
import { figure, SPEEDS } from "../../ui/format.js";
import { Select } from "../../ui/select.js";
import { addNote } from "./branching.js";
import { Scrubber } from "./scrubber.js";

/** The list holds this many event markers (gates, pickups…) around the frame on show. */
const LISTED = 300;
/** Places along the track: markers that share one are drawn once. */
const PLACES = 400;

const seconds = (frame: number): string => figure(frame * (active.value?.scene.dt ?? 0), 1);
const markers = computed(
  () => timeline.value?.markers.value.toSorted((a, b) => a.frame - b.frame) ?? [],
);

function lookOf({ type, cut }: Marker): string {
  if (cut) return "cut";
  return type === "note" || type === "goal" || type === "end" ? type : "event";
}

function Ticks() {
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

const events = computed(() => markers.value.filter((marker) => lookOf(marker) === "event"));
/** The first event in the list. It moves in large steps, so the list is not rebuilt every frame. */
const firstListed = computed(() => {
  const at = position.value ?? Infinity;
  const before = events.value.filter(({ frame }) => frame < at).length;
  return Math.max(0, ((Math.floor((3 * before) / LISTED) - 1) * LISTED) / 3);
});

function MarkerList() {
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
          {seconds(marker.frame)} s · {marker.label}
        </option>
      ))}
    </select>
  );
}

function NoteDialog({ onClose }: { onClose(): void }) {
  const text = useSignal("");
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => input.current?.focus(), []);
  function submit(event: Event): void {
    event.preventDefault();
    addNote(text.value.trim());
    onClose();
  }
  const lead = `It marks the recording at ${seconds(position.value ?? lastFrame.value)} s.`;
  return (
    <Dialog title="Add a note" lead={lead} onClose={onClose}>
      <form class="note-form" onSubmit={submit}>
        <input
          ref={input}
          type="text"
          aria-label="Note"
          maxLength={200}
          value={text}
          onInput={(event) => (text.value = event.currentTarget.value)}
        />
        <Button label="Add" type="submit" look="primary" disabled={text.value.trim() === ""} />
      </form>
    </Dialog>
  );
}

function askForNote(): void {
  pause();
  playing.value = false;
  openDialog(NoteDialog);
}

function Place() {
  const last = lastFrame.value;
  const at = position.value ?? last;
  return (
    <>
      <Scrubber
        label="Recorded frame"
        value={at}
        max={last}
        text={`Frame ${at}, ${seconds(at)} seconds`}
        isLive={position.value === undefined}
        onSeek={seek}
      >
        <Ticks />
      </Scrubber>
      <span class="place" title={`Frame ${figure(at)} of ${figure(last)}`}>
        {seconds(at)} <small>/ {seconds(last)} s</small>
      </span>
    </>
  );
}

const isEmpty = computed(() => lastFrame.value === 0);

export function Motion() {
  return (
    <div class="row timeline-track">
      <Button
        label={playing.value ? "Pause the replay" : "Play the recording"}
        glyph={playing.value ? Pause : Play}
        iconOnly
        look={openedRecording.value ? "primary" : "plain"}
        disabled={isEmpty.value}
        onClick={togglePlayback}
      />
      <Place />
      <div class="row track-tools">
        <Select
          aria-label="Replay speed"
          title="Replay speed"
          options={SPEEDS}
          value={playSpeed.value}
          onChange={(speed) => (playSpeed.value = speed)}
        />
        <MarkerList />
        {!openedRecording.value && (
          <IconButton label="Add a note" glyph={MessageSquarePlus} onClick={askForNote} />
        )}
      </div>
    </div>
  );
}
