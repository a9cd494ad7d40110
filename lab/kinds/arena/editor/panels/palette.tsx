/** The tools, and the options of the chosen one. */
import { FieldInput } from "../../../../ui/field-input.js";
import { Section } from "../../../../ui/section.js";
import { wantedView } from "../state.js";
import {
  agentType,
  agentTypes,
  chooseTool,
  roadWidth,
  TOOLS,
  type ToolName,
  toolName,
  wantedType,
} from "../tools.js";

const ROAD_WIDTHS = Object.fromEntries([3, 4, 5, 6, 8, 10, 12, 16].map((m) => [m, `${m} m`]));

interface OptionProps {
  label: string;
  labels: Record<string, string>;
  value: string;
  onEdit(value: string): void;
}

function ToolOption({ label, labels, value, onEdit }: OptionProps) {
  const field = { key: label, default: "", labels, options: Object.keys(labels) };
  return <FieldInput field={field} text={value} onEdit={onEdit} />;
}

export function Palette() {
  function choose(name: ToolName): void {
    chooseTool(name);
    wantedView.value = "plan";
  }
  return (
    <Section title="Tools">
      <div class="palette">
        {Object.entries(TOOLS).map(([name, { label, glyph: Icon, key, hint }]) => (
          <button
            key={name}
            type="button"
            class="row"
            title={hint}
            aria-pressed={name === toolName.value}
            aria-keyshortcuts={key}
            onClick={() => choose(name as ToolName)}
          >
            <Icon size={16} aria-hidden="true" />
            {label}
          </button>
        ))}
        {toolName.value === "vehicle" && (
          <ToolOption
            label="Place a"
            labels={agentTypes.value}
            value={agentType.value}
            onEdit={(type) => (wantedType.value = type)}
          />
        )}
        {toolName.value === "circuit" && (
          <ToolOption
            label="Road width"
            labels={ROAD_WIDTHS}
            value={String(roadWidth.value)}
            onEdit={(width) => (roadWidth.value = Number(width))}
          />
        )}
      </div>
    </Section>
  );
}
