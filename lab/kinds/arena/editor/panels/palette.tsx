/** The tools, and the list of what the scene holds. */
import { FieldInput } from "../../../../ui/field-input.js";
import { Section } from "../../../../ui/section.js";
import { selectAndShow } from "../commands.js";
import { idAt, shapesOf } from "../model/plan.js";
import { plan, selection, verdict, wantedView } from "../state.js";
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
      </div>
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
    </Section>
  );
}

export function ShapeList() {
  const faulty = new Set(verdict.value.errors.map(({ path }) => idAt(path)));
  const shapes = plan.value ? shapesOf(plan.value) : [];
  return (
    <Section title="Shapes">
      <select
        class="shapes"
        aria-label="Shapes"
        multiple
        onChange={({ currentTarget }) => {
          chooseTool("select");
          selectAndShow(Array.from(currentTarget.selectedOptions, ({ value }) => value));
        }}
      >
        {shapes.map(({ id, name }) => (
          <option
            key={id}
            value={id}
            selected={selection.value.has(id)}
            data-faulty={faulty.has(id) || undefined}
          >
            {name}
          </option>
        ))}
      </select>
    </Section>
  );
}
