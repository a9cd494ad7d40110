/** The parts that the three tabs share. */
import { Copy, type LucideIcon, Plus, Square, X } from "lucide-preact";
import type { ComponentChildren, ComponentProps } from "preact";
import type { Scene } from "worldfork";
import type { Job } from "../../state/job.js";
import { Button, IconButton } from "../../ui/button.js";
import { type Changes, type Field, pick } from "../../ui/field.js";
import { FieldRow } from "../../ui/field-input.js";
import { Disclosure, type Section } from "../../ui/section.js";
import {
  hasOwnGoal,
  letterOf,
  type OptionKey,
  optionFields,
  options,
  variantFields,
  variants,
} from "./draft.js";
import type { Tasks } from "./worker.js";

/** One for each letter. A specification file may have more. */
const MOST_VARIANTS = 26;

export function Card({ title, aside, children }: ComponentProps<typeof Section>) {
  return (
    <section class="trial-card" aria-label={title}>
      <header>
        <h3>{title}</h3>
        {aside}
      </header>
      {children}
    </section>
  );
}

export function Options({ keys }: { keys: readonly OptionKey[] }) {
  const shown = keys.filter((key) => key !== "target" || hasOwnGoal.value);
  const edit = ({ key }: Field, text: string) =>
    (options.value = { ...options.value, [key]: text });
  return (
    <Card title="Trials">
      {shown.map((key) => (
        <FieldRow key={key} field={optionFields.value[key]} changes={options.value} edit={edit} />
      ))}
    </Card>
  );
}

interface VariantProps {
  scene: Scene;
  index: number;
  children: ComponentChildren;
}

export function VariantCard({ scene, index, children }: VariantProps) {
  const variant = variants.value[index];
  const fields = variantFields(scene, variant);
  function edit({ key }: Field, text: string): void {
    const next: Changes = { ...variant, [key]: text };
    const keys = variantFields(scene, next).map((field) => field.key);
    const kept = pick(next, (name) => keys.includes(name));
    variants.value = variants.value.with(index, kept);
  }
  const row = (field: Field) => (
    <FieldRow key={field.key} field={field} changes={variant} edit={edit} />
  );
  const advanced = fields.filter(({ common }) => !common);
  return (
    <Card title={`Variant ${letterOf(index)}`} aside={children}>
      {fields.filter(({ common }) => common).map(row)}
      {advanced.length > 0 && <Disclosure title="Advanced">{advanced.map(row)}</Disclosure>}
    </Card>
  );
}

/** As many as the user likes, but never fewer than the two of a fork. */
export function VariantCards({ scene }: { scene: Scene }) {
  const all = variants.value;
  return all.map((variant, index) => (
    <VariantCard key={letterOf(index)} scene={scene} index={index}>
      <IconButton
        label="Duplicate"
        glyph={Copy}
        disabled={all.length >= MOST_VARIANTS}
        onClick={() => (variants.value = all.toSpliced(index, 0, variant))}
      />
      <IconButton
        label="Remove"
        glyph={X}
        disabled={all.length <= 2}
        onClick={() => (variants.value = all.toSpliced(index, 1))}
      />
    </VariantCard>
  ));
}

export function AddVariant() {
  return (
    <Button
      label="Add variant"
      glyph={Plus}
      disabled={variants.value.length >= MOST_VARIANTS}
      onClick={() => (variants.value = [...variants.value, {}])}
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

/** The button that starts a job, and meanwhile its progress. */
export function Launcher({ job, label, glyph, start, children }: LauncherProps) {
  const progress = job.progress.value;
  return (
    <div class="row wrap launcher">
      <Button
        label={progress ? "Cancel" : label}
        glyph={progress ? Square : glyph}
        look={progress ? "plain" : "primary"}
        onClick={progress ? () => job.cancel() : start}
      />
      {progress ? (
        <>
          <progress value={progress.done} aria-label="Progress" />
          <span class="note">{progress.text}</span>
        </>
      ) : (
        children
      )}
    </div>
  );
}
