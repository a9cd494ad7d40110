import type { LucideIcon } from "lucide-preact";
import type { ComponentProps } from "preact";

interface Props extends ComponentProps<"button"> {
  label: string;
  glyph?: LucideIcon;
  /** Shows the icon alone, with the label as its name and its tooltip. */
  iconOnly?: boolean;
  look?: "primary" | "plain" | "quiet";
  /** For one that is pressed again and again. Any other takes a double click as one press. */
  repeats?: boolean;
}

export function Button({ label, glyph: Icon, iconOnly, look = "plain", repeats, ...rest }: Props) {
  const named = iconOnly && { "aria-label": label, title: label };
  return (
    <button
      type="button"
      data-repeats={repeats}
      {...named}
      {...rest}
      class={`button ${look} ${iconOnly ? "icon" : ""}`}
    >
      {Icon && <Icon size={16} aria-hidden="true" />}
      {!iconOnly && <span>{label}</span>}
    </button>
  );
}

/** An icon with no frame. */
export const IconButton = (props: Props) => <Button {...props} iconOnly look="quiet" />;
