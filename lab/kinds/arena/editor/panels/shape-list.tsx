/** All that the scene holds, by sort. A heading selects its whole group. */
import { Section } from "../../../../ui/section.js";
import { selectAndShow } from "../commands.js";
import { GROUPS, type Shape, shapeIdOf, shapesOf } from "../model/plan.js";
import { plan, selection, verdict } from "../state.js";
import { chooseTool } from "../tools.js";

/** With Shift, Ctrl or Command, shapes join the selection, or leave it if they are in it. */
function pick(shapes: readonly Shape[], { shiftKey, ctrlKey, metaKey }: MouseEvent): void {
  const ids = shapes.map(({ id }) => id);
  const present = shiftKey || ctrlKey || metaKey ? [...selection.peek()] : [];
  const others = present.filter((id) => !ids.includes(id));
  chooseTool("select");
  selectAndShow(present.length - others.length === ids.length ? others : [...others, ...ids]);
}

export function ShapeList() {
  const faulty = new Set(verdict.value.errors.map(({ path }) => shapeIdOf(path)));
  const shapes = plan.value ? shapesOf(plan.value) : [];
  const groups = Object.values(GROUPS)
    .map((title) => ({ title, members: shapes.filter(({ group }) => group === title) }))
    .filter(({ members }) => members.length > 0);
  return (
    <Section title="Shapes">
      {groups.map(({ title, members }) => (
        <fieldset key={title} class="shapes" aria-label={title}>
          <button
            type="button"
            class="heading"
            title={`Select all ${title.toLowerCase()}`}
            onClick={(event) => pick(members, event)}
          >
            {title}
          </button>
          {members.map((shape) => (
            <button
              key={shape.id}
              type="button"
              aria-label={shape.name}
              aria-pressed={selection.value.has(shape.id)}
              data-faulty={faulty.has(shape.id) || undefined}
              onClick={(event) => pick([shape], event)}
            >
              {shape.shortName ?? shape.name}
            </button>
          ))}
        </fieldset>
      ))}
    </Section>
  );
}
