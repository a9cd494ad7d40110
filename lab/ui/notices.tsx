import { signal } from "@preact/signals";
import { CircleAlert, Hourglass, Info, TriangleAlert, X } from "lucide-preact";
import { Button, IconButton } from "./button.js";
import { describeError } from "./errors.js";

export interface Notice {
  /** A newer notice with the same title takes this one's place. */
  title: string;
  text?: string;
  tone: "error" | "warning" | "info" | "busy";
  actions?: readonly { label: string; run(): void }[];
}

const MAX_NOTICES = 3;
const INFO_MS = 4000;

export const notices = signal<readonly Notice[]>([]);

export function dismiss(title: string): void {
  const rest = notices.peek().filter((notice) => notice.title !== title);
  if (rest.length < notices.peek().length) notices.value = rest;
}

/** All but `info` stay until they are dismissed or another run starts. */
export function notify(notice: Notice): void {
  dismiss(notice.title);
  notices.value = [...notices.peek(), notice].slice(-MAX_NOTICES);
  if (notice.tone === "info") setTimeout(() => dismiss(notice.title), INFO_MS);
}

export const warn = (title: string, text: string): void => notify({ title, text, tone: "warning" });

export function report(title: string, error: unknown): void {
  notify({ title, text: describeError(error), tone: "error" });
}

/** Shows `title` until `work` is done. */
export async function whileBusy<T>(title: string, work: () => Promise<T>): Promise<T> {
  notify({ title, tone: "busy" });
  try {
    return await work();
  } finally {
    dismiss(title);
  }
}

const ICONS = { error: CircleAlert, warning: TriangleAlert, info: Info, busy: Hourglass };

export function Notices() {
  return (
    <div class="notices">
      {notices.value.map(({ title, text, tone, actions }) => {
        const Icon = ICONS[tone];
        return (
          <div key={title} class={`notice ${tone}`} role={tone === "error" ? "alert" : "status"}>
            <Icon size={16} aria-hidden="true" />
            <div>
              <strong>{title}</strong>
              {text && <p>{text}</p>}
              {actions?.map(({ label, run }) => (
                <Button key={label} label={label} onClick={run} />
              ))}
            </div>
            <IconButton label="Dismiss" glyph={X} onClick={() => dismiss(title)} />
          </div>
        );
      })}
    </div>
  );
}
