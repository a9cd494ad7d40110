/** In the readouts, what the live figures give way to during a replay. */
import { conditionRows } from "../../state/conditions.js";
import { branch, openedRecording, type Shown, shown } from "../../state/playback.js";
import { rewardRows } from "../../state/reward-rows.js";
import { active } from "../../state/run.js";
import type { OpenedRecording } from "../../state/timeline-source.js";
import { figure, words } from "../../ui/format.js";
import { Figures, type Row, Section } from "../../ui/section.js";
import { verifyStatus } from "./verification.js";

const MAX_CHANNELS = 12;

function About({ opened: { name, recording } }: { opened: OpenedRecording }) {
  const { driver, seed, conditions, models = [], hasCost } = recording.setup;
  return (
    <Section title="Recording" aside={<span class="note">Read-only</span>}>
      <p class="note">{name}</p>
      <Figures
        rows={[
          { label: "Driver", value: driver },
          { label: "Seed", value: String(seed) },
          ...conditionRows({ conditions, models: models.length, hasCost }),
        ]}
      />
      <p class="note">{verifyStatus.value?.text}</p>
    </Section>
  );
}

function frameRows({ frame }: Shown): Row[] {
  const { channels = [], rewardTerms = [] } = active.value?.scene ?? {};
  const isRepeated = new Set(channels.map(({ name }) => name)).size < channels.length;
  const actions = channels.slice(0, MAX_CHANNELS).map(({ name }, at) => ({
    label: isRepeated ? `${at} ${words(name)}` : words(name),
    value:
      figure(frame.action[at], 2) +
      (frame.intended ? ` (asked ${figure(frame.intended[at], 2)})` : ""),
  }));
  const terms = rewardTerms.flatMap((name, at) =>
    frame.terms[at] ? [{ label: `${words(name)} reward`, value: figure(frame.terms[at], 3) }] : [],
  );
  return [...actions, ...terms];
}

function decisionRows(decision: NonNullable<Shown["decision"]>): Row[] {
  const { simulatedFrames, bestReward, tree } = decision;
  const row = (label: string, value: number | undefined, decimals = 0) =>
    value === undefined ? [] : [{ label, value: figure(value, decimals) }];
  return [
    ...row("Frames simulated", simulatedFrames),
    ...row("Best future's reward", bestReward, 2),
    ...row("Nodes", tree?.parent.length),
    ...row("Chosen branch's reward", tree?.reward[branch.value ?? -1], 2),
  ];
}

function RewardSoFar() {
  const rows = rewardRows.value.map(({ title, total }) => ({
    label: title,
    value: figure(total, 1),
  }));
  if (rows.length === 0) return null;
  return (
    <Section title="Reward" aside={<span class="note">Totals</span>}>
      <Figures rows={rows} />
    </Section>
  );
}

export function ReplayFigures() {
  const now = shown.value;
  return (
    <>
      {openedRecording.value && <About opened={openedRecording.value} />}
      {now?.decision && (
        <Section title={`Decision ${figure(now.decision.index)}`}>
          <Figures rows={decisionRows(now.decision)} />
        </Section>
      )}
      {now && (
        <Section title={`Recorded frame ${figure(now.index)}`}>
          {now.frame.cut ? (
            <p class="note">{now.frame.cut.label}</p>
          ) : (
            <Figures rows={frameRows(now)} />
          )}
        </Section>
      )}
      <RewardSoFar />
    </>
  );
}
