import { ChevronRight } from "lucide-preact";
import type { ComponentChildren } from "preact";

interface Props {
  title: string;
  children: ComponentChildren;
}

export function Section({ title, aside, children }: Props & { aside?: ComponentChildren }) {
  return (
    <section class="section">
      <header class="row">
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** Closed at first. */
export function Disclosure({ title, open, children }: Props & { open?: boolean }) {
  return (
    <details class="disclosure" open={open || undefined}>
      <summary>
        <ChevronRight size={14} aria-hidden="true" />
        {title}
      </summary>
      {children}
    </details>
  );
}

export interface Row {
  label: string;
  value: string;
  /** In small type after the value. */
  suffix?: string;
  help?: string;
}

/** Labelled values. With `bare`, their parent styles them. */
export function Figures({ rows, bare }: { rows: readonly Row[]; bare?: boolean }) {
  return (
    <dl class={bare ? undefined : "figures"}>
      {rows.map(({ label, value, suffix, help }) => (
        <div key={label} title={help}>
          <dt>{label}</dt>
          <dd>
            {value}
            {suffix && <small> {suffix}</small>}
          </dd>
        </div>
      ))}
    </dl>
  );
}
