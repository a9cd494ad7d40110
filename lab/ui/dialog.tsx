import { signal } from "@preact/signals";
import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./button.js";
import { Notices } from "./notices.js";

/** How many dialogs are open. The page's shortcuts are off while any is. */
export const openDialogs = signal(0);

interface Props {
  title: string;
  lead?: string;
  wide?: boolean;
  onClose(): void;
  children: ComponentChildren;
}

/**
 * Modal for as long as it is rendered. The browser keeps the focus inside, and gives it back.
 * Only the children scroll, so the title, Close and the notices stay in view.
 */
export function Dialog({ title, lead, wide, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const body = useRef<HTMLDivElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // The browser would pick the Close button. From here the arrow keys scroll.
    body.current?.focus();
    openDialogs.value++;
    return () => {
      element?.close();
      openDialogs.value--;
    };
  }, []);
  return (
    <dialog
      ref={dialog}
      class={wide ? "dialog wide" : "dialog"}
      aria-labelledby={id}
      closedby="any"
      onClose={onClose}
    >
      <header>
        <h2 id={id}>{title}</h2>
        <IconButton label="Close" glyph={X} onClick={onClose} />
      </header>
      <Notices />
      <div class="dialog-body" tabIndex={-1} ref={body}>
        {lead && <p class="dialog-lead">{lead}</p>}
        {children}
      </div>
    </dialog>
  );
}
