/** The track of the world's motion. */
import { computed, useSignal } from "@preact/signals";
import { MessageSquarePlus, Pause, Play } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import {
  hold,
  lastFrame,
  lineage,
  openedRecording,
  playing,
  playSpeed,
  position,
  secondsAt,
  seek,
  shownIndex,
  togglePlayback,
} from "../../state/playback.js";
import { openDialog } from "../../state/shell.js";
import { Button, IconButton } from "../../ui/button.js";
import { Dialog } from "../../ui/dialog.js";
import { figure, SPEEDS } from "../../ui/format.js";
import { Select } from "../../ui/select.js";
import { addNote } from "./branching.js";
import { Flags, MarkerList, Ticks } from "./markers.js";
import { Scrubber } from "./scrubber.js";

const seconds = (frame: number): string => figure(secondsAt(frame), 1);

function NoteDialog({ onClose }: { onClose(): void }) {
  const text = useSignal("");
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => input.current?.focus(), []);
  function submit(event: Event): void {
    event.preventDefault();
    addNote(text.value.trim());
    onClose();
  }
  const lead = `It marks the recording at ${seconds(shownIndex.value)} s.`;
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
  hold();
  openDialog(NoteDialog);
}

function Place() {
  const last = lastFrame.value;
  const at = shownIndex.value;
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
        <Flags />
      </Scrubber>
      <span class="place" title={`Frame ${figure(at)} of ${figure(last)}`}>
        {/* After a rewind, the last frame need not be the latest in time. */}
        {seconds(at)} <small>{lineage.value.hasRewinds ? "s" : `/ ${seconds(last)} s`}</small>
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
