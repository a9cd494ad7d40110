import { CircleAlert, Info, TriangleAlert, X } from "lucide-preact";
import { dismiss, notices } from "../state/notices.js";
import { Button } from "./button.js";

const ICONS = { error: CircleAlert, warning: TriangleAlert, info: Info };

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
            <Button
              label="Dismiss"
              glyph={X}
              iconOnly
              look="quiet"
              onClick={() => dismiss(title)}
            />
          </div>
        );
      })}
    </div>
  );
}
