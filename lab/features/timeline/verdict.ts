/** Whether the opened recording verifies. It plays meanwhile. */
import { effect, signal } from "@preact/signals";
import { proxy, wrap } from "comlink";
import type { Verdict } from "worldfork";
import { openedReel } from "../../state/playback.js";
import { active } from "../../state/run.js";
import type { Verifier } from "../../state/worker/verifier.js";
import verifierUrl from "../../state/worker/verifier.ts?entry";
import { figure } from "../../ui/format.js";

export interface Finding {
  tone: "busy" | "good" | "warning" | "bad";
  title: string;
  text: string;
  /** The first that differs. */
  frame?: number;
}

export const finding = signal<Finding | undefined>(undefined);

function describe({ mismatch, loss, changes, cuts, fromSeed }: Verdict): Finding {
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

effect(() => {
  const opened = openedReel.value;
  finding.value = undefined;
  if (!opened) return undefined;
  const tell = (news: Finding): void => {
    if (opened === openedReel.peek()) finding.value = news;
  };
  const fail = (text: string): void => tell({ tone: "bad", title: "Cannot verify", text });
  const onPercent = (percent: number): void => {
    // Progress and the verdict come by different ports, in any order.
    if (percent > 0 && finding.peek()?.tone !== "busy") return;
    tell({
      tone: "busy",
      title: `Verifying ${percent}%`,
      text: "Every frame is being simulated again.",
    });
  };
  const worker = new Worker(verifierUrl, {
    type: "module",
    name: "verifier",
  });
  worker.onerror = (event) => fail(event.message ?? "The worker that verifies did not load.");
  const { source } = opened;
  const read = proxy(async (offset: number, length: number) => source.read(offset, length));
  const plugins = active.peek()?.spec.plugins ?? [];
  onPercent(0);
  void wrap<Verifier>(worker)(source.size, read, plugins, proxy(onPercent)).then((verdict) => {
    worker.terminate();
    if (typeof verdict === "string") fail(verdict);
    else tell(describe(verdict));
  });
  return () => worker.terminate();
});
