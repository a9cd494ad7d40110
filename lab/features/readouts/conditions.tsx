import { conditionRows } from "../../state/conditions.js";
import { readout } from "../../state/run.js";
import { Figures, Section } from "../../ui/section.js";

/** Of the live run. It is not there while all is ideal. */
export function ConditionFigures() {
  const status = readout.value?.status;
  const rows = status ? conditionRows(status) : [];
  if (rows.length === 0) return null;
  return (
    <Section title="Conditions">
      <Figures rows={rows} />
    </Section>
  );
}
