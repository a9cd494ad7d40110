/** Whether the opened recording verifies. It plays meanwhile. */
import { computed, signal } from "@preact/signals";
import { proxy } from "comlink";
import type { Verdict } from "worldfork";
import { Job } from "../../state/job.js";
import { openedRecording } from "../../state/playback.js";
import { active } from "../../state/run.js";
import { figure } from "../../ui/format.js";
import type { Verifier } from "./verifier.js";
import verifierUrl from "./verifier.ts?entry";

export interface VerifyStatus {
  tone: "busy" | "good" | "warning" | "bad";
  title: string;
  text: string;
  /** The first frame that differs. */
  frame?: number;
}

const job = new Job<Verifier>(verifierUrl, "Cannot verify");
const outcome = signal<VerifyStatus | undefined>(undefined);

export const verifyStatus = computed((): VerifyStatus | undefined => {
  const progress = job.progress.value;
  if (!progress) return outcome.value;
  const title = `Verifying ${Math.floor(100 * progress.done)}%`;
  return { tone: "busy", title, text: "Every frame is being simulated again." };
});

function describe({ mismatch, loss, changes, cuts, fromSeed }: Verdict): VerifyStatus {
  if (mismatch) {
    const { frame, message } = mismatch;
    const text = [`Simulated again, ${message}.`, ...changes].join(" ");
    return { tone: "bad", title: `Differs at frame ${figure(frame)}`, text, frame };
  }
  if (loss) {
    const text = `${loss.message} The frames that it has match their simulation.`;
    return loss.type === "damaged"
      ? { tone: "bad", title: "Damaged", text }
      : { tone: "warning", title: "Verified, incomplete", text };
  }
  const facts = [
    "Every frame matches its simulation here.",
    fromSeed ? "" : "It starts from a stored world.",
    cuts > 0 ? "The world after each cut is taken on trust." : "",
  ];
  return {
    tone: "good",
    title: "Verified",
    text: [...facts, ...changes].filter(Boolean).join(" "),
  };
}

openedRecording.subscribe((opened) => {
  job.cancel();
  outcome.value = undefined;
  if (!opened) return;
  const { source } = opened;
  const read = proxy(async (offset: number, length: number) => source.read(offset, length));
  const plugins = active.peek()?.spec.plugins ?? [];
  void job.start(
    (tasks, onProgress) => tasks.verify(source.size, read, plugins, onProgress),
    (verdict) => (outcome.value = describe(verdict)),
    (text) => (outcome.value = { tone: "bad", title: job.failure, text }),
  );
});
