/** The panels that are made of fields, and the bar that applies their draft. */
import {
  apply,
  applyIfLive,
  applying,
  discard,
  draft,
  edit,
  editedKeys,
  faultyFields,
  fields,
  keepsWorld,
  refusal,
} from "../../state/draft.js";
import type { RunField } from "../../state/fields.js";
import { active } from "../../state/run.js";
import { mode, sheet } from "../../state/shell.js";
import { Button } from "../../ui/button.js";
import type { Field } from "../../ui/field.js";
import { FieldRow } from "../../ui/field-input.js";
import { Disclosure, Section } from "../../ui/section.js";
import "./form.css";

const FORM_ID = "draft";

const canAct = (): boolean => Boolean(active.value?.scene.channels.length);

const inputs = (group: Field[]) =>
  group.map((field) => (
    <FieldRow
      key={field.key}
      field={field}
      changes={draft.value}
      edit={edit}
      onSettle={applyIfLive}
      edited={editedKeys.value.includes(field.key)}
    />
  ));

function Group({ title, members }: { title: string; members: RunField[] }) {
  const common = members.filter((field) => field.common);
  const rest = members.filter((field) => !field.common);
  if (common.length === 0) {
    return (
      <div class="section">
        <Disclosure title={title}>{inputs(rest)}</Disclosure>
      </div>
    );
  }
  return (
    <Section title={title}>
      {inputs(common)}
      {rest.length > 0 && <Disclosure title="Advanced">{inputs(rest)}</Disclosure>}
    </Section>
  );
}

/** The draft's bar is about to go, and would take the keyboard's place in the page with it. */
function keepFocus(): void {
  if (!document.activeElement?.matches("body, .draft-bar *")) return;
  document.querySelector<HTMLElement>(".tabs [aria-selected=true]")?.focus();
}

async function submit(event: Event): Promise<void> {
  event.preventDefault();
  await apply();
  if (editedKeys.peek().length > 0) return;
  sheet.value = undefined;
  // A driver needs the keys back, and the field would take them as text.
  if (mode.peek() === "drive") (document.activeElement as HTMLElement | null)?.blur();
  else keepFocus();
}

function Form({ panel }: { panel: RunField["panel"] }) {
  const own = fields.value.filter(
    (field) => field.panel === panel && (field.group !== "Planner" || canAct()),
  );
  const groups = [...new Set(own.map(({ group }) => group))];
  return (
    <form id={FORM_ID} noValidate onSubmit={submit}>
      {groups.map((title) => (
        <Group key={title} title={title} members={own.filter(({ group }) => group === title)} />
      ))}
    </form>
  );
}

export function SetupPanel() {
  const run = active.value;
  if (!run) return null;
  const { Setup } = run.task.kind;
  return (
    <>
      {run.scene.description && <p class="section intro">{run.scene.description}</p>}
      {Setup && <Setup scene={run.scene} />}
      <Form panel="setup" />
    </>
  );
}

export function ControllerPanel() {
  return (
    <>
      <p class="section intro">
        {canAct()
          ? fields.value.find(({ key }) => key === "planner")?.description
          : "This scene has nothing for a planner to drive."}
      </p>
      <Form panel="controller" />
    </>
  );
}

export function RewardsPanel() {
  return (
    <>
      <p class="section intro">
        {active.value?.opened
          ? "The weights that this recording began with. New ones start a run of their own."
          : "The planner seeks the highest sum of these terms. New weights apply without a restart."}
      </p>
      <Form panel="rewards" />
    </>
  );
}

export function DraftBar() {
  const count = editedKeys.value.length;
  if (count === 0) return null;
  const faults = faultyFields.value.map(({ title }) => title).join(", ");
  const problem = faults ? `Fix these fields first: ${faults}` : refusal.value;
  return (
    <div class="draft-bar">
      <p class={problem ? "note error" : "note"} role={refusal.value ? "alert" : "status"}>
        {problem ?? `${count} ${count === 1 ? "change" : "changes"} not yet applied`}
      </p>
      <Button
        label="Discard"
        onClick={() => {
          keepFocus();
          discard();
        }}
      />
      <Button
        label={keepsWorld.value ? "Apply to current run" : "Apply and restart"}
        look="primary"
        type="submit"
        form={FORM_ID}
        disabled={faults !== "" || applying.value}
        onClick={submit}
      />
    </div>
  );
}
