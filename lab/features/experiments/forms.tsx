/** The parts that the three tabs share. */
import { Copy, type LucideIcon, Plus, RotateCcw, Square, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Job } from "../../state/job.js";
import { Button, IconButton } from "../../ui/button.js";
import type { Field } from "../../ui/field.js";
import { FieldRow } from "../../ui/field-input.js";
import { Disclosure } from "../../ui/section.js";
import type { Form } from "./draft.js";
import { type OptionKey, SCENE_GOAL } from "./options.js";
import type { Tasks } from "./worker.js";

/** One for each letter. A specification file may have more. */
const MOST_VARIANTS = 26;

export const letterOf = (index: number): string => String.fromCharCode(65 + index);

interface CardProps {
  title: string;
  /** For a screen reader, where the title changes as one types. */
  label?: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Card({ title, label = title, aside, children }: CardProps) {
  return (
    <section class="trial-card" aria-label={label}>
      <header>
        <h3>{title}</h3>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** `first` are a tab's own fields, which stand before the common ones. */
export function Options({ form, first }: { form: Form; first: readonly OptionKey[] }) {
  const keys: OptionKey[] = [...first, "maxFrames", "metric"];
  if (form.option("metric") !== SCENE_GOAL) keys.push("target");
  if (form.hasGoal) keys.push("stopAtSuccess");
  keys.push("equalWork");
  const edit = ({ key }: Field, text: string) => form.setOption(key, text);
  return (
    <Card title="Trials">
      {keys.map((key) => (
        <FieldRow key={key} field={form.fields[key]} changes={form.options} edit={edit} />
      ))}
    </Card>
  );
}

interface VariantProps {
  form: Form;
  index: number;
  children: ComponentChildren;
}

export function VariantCard({ form, index, children }: VariantProps) {
  const { name, fields, changes } = form.variants[index];
  const edit = ({ key }: Field, text: string) =>
    form.setVariants((all) => all.with(index, { ...changes, [key]: text }));
  const row = (field: Field) => (
    <FieldRow key={field.key} field={field} changes={changes} edit={edit} />
  );
  const advanced = fields.filter(({ common }) => !common);
  const isFitted = form.isFitted && fields.some(({ key }) => key === "walkers");
  return (
    <Card title={name} label={`Variant ${letterOf(index)}`} aside={children}>
      {fields.filter(({ common }) => common).map(row)}
      {advanced.length > 0 && <Disclosure title="Advanced">{advanced.map(row)}</Disclosure>}
      {isFitted && <p class="note">Its walkers will be fitted to the equal work.</p>}
    </Card>
  );
}

/** As many as the user likes, but never fewer than the two of a fork. */
export function VariantCards({ form }: { form: Form }) {
  const { length } = form.variants;
  return form.variants.map((_, index) => (
    <VariantCard key={letterOf(index)} form={form} index={index}>
      <IconButton
        label="Duplicate"
        glyph={Copy}
        disabled={length >= MOST_VARIANTS}
        onClick={() => form.setVariants((all) => all.toSpliced(index, 0, all[index]))}
      />
      <IconButton
        label="Remove"
        glyph={X}
        disabled={length <= 2}
        onClick={() => form.setVariants((all) => all.toSpliced(index, 1))}
      />
    </VariantCard>
  ));
}

/** It adds a planner that is not there yet, while there is one. */
export function AddVariant({ form: { variants, setVariants } }: { form: Form }) {
  const taken = variants.map(({ changes }) => changes.algorithm);
  const algorithm = variants[0].fields[0].options?.find((id) => !taken.includes(id)) ?? taken[0];
  return (
    <Button
      label="Add variant"
      glyph={Plus}
      disabled={variants.length >= MOST_VARIANTS}
      onClick={() => setVariants((all) => [...all, { algorithm }])}
    />
  );
}

export function ResetForm({ form }: { form: Form }) {
  return (
    <Button
      label="Defaults"
      title="Back to the settings that suit this scene"
      glyph={RotateCcw}
      look="quiet"
      disabled={!form.isEdited}
      onClick={form.reset}
    />
  );
}

interface LauncherProps {
  job: Job<Tasks>;
  label: string;
  glyph: LucideIcon;
  start(): void;
  /** Beside the button, while nothing runs. */
  children?: ComponentChildren;
}

/**
 * The button that starts a job, and meanwhile its progress. Cancel has a place of its own, so that
 * no second press cancels, however late it comes. The button stays enabled, to keep the focus.
 */
export function Launcher({ job, label, glyph, start, children }: LauncherProps) {
  const progress = job.progress.value;
  return (
    <div class="row wrap launcher">
      <Button
        label={label}
        glyph={glyph}
        look="primary"
        aria-disabled={progress !== undefined}
        onClick={() => job.progress.peek() || start()}
      />
      {progress ? (
        <>
          <progress value={progress.done} aria-label="Progress" />
          <span class="note">{progress.text}</span>
          <Button label="Cancel" glyph={Square} onClick={() => job.cancel()} />
        </>
      ) : (
        children
      )}
    </div>
  );
}
