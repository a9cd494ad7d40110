/** The properties of the selection, or with none, of the scene. */
import { computed, useSignal } from "@preact/signals";
import { ArrowDown, ArrowUp, Copy, RotateCcw, RotateCw, Settings2, Trash2 } from "lucide-preact";
import { parsePath } from "#lab-support";
import { Button } from "../../../../ui/button.js";
import { Disclosure, Section } from "../../../../ui/section.js";
import { deleteSelection, duplicateSelection, turnSelection } from "../commands.js";
import { reorderGate, saveAsType } from "../model/edits.js";
import { canTurn, type Plan, shapesOf } from "../model/plan.js";
import { type Group, sceneGroups, sharedGroups } from "../model/properties.js";
import { draft, edit, plan, select, selection } from "../state.js";
import { chooseTool } from "../tools.js";
import { PropertyInput } from "./property-input.js";

const groups = computed(() => {
  const [{ source }, ids] = [draft.value, [...selection.value]];
  if (!source || !plan.value) return [];
  const all = ids.length > 0 ? sharedGroups(source, ids) : sceneGroups(source);
  return all.filter(({ properties }) => properties.length > 0);
});

const inputs = (group?: Group) =>
  group?.properties.map((property) => <PropertyInput key={property.key} property={property} />);

function titleOf(shapes: Plan, ids: readonly string[]): string {
  if (ids.length !== 1) return ids.length === 0 ? "Scene" : `${ids.length} shapes`;
  const { id, name } = shapesOf(shapes).find(({ id }) => ids[0].startsWith(id)) ?? {};
  return id === ids[0] ? String(name) : `${name}, point ${Number(parsePath(ids[0]).at(-1)) + 1}`;
}

function GateOrder({ index, count }: { index: number; count: number }) {
  const moveTo = (to: number) => () => edit((source) => reorderGate(source, index, to));
  return (
    <div class="actions">
      <Button
        repeats
        label="Earlier"
        glyph={ArrowUp}
        disabled={index === 0}
        onClick={moveTo(index - 1)}
      />
      <Button
        repeats
        label="Later"
        glyph={ArrowDown}
        disabled={index === count - 1}
        onClick={moveTo(index + 1)}
      />
    </div>
  );
}

function SaveType({ body }: { body: number }) {
  const name = useSignal("");
  function save(event: Event): void {
    event.preventDefault();
    if (edit((source) => saveAsType(source, body, name.peek()))) name.value = "";
  }
  return (
    <div class="section">
      <Disclosure title="Save as a type">
        <p class="note">The Vehicle tool can then place more of it.</p>
        <form class="actions" onSubmit={save}>
          <input
            type="text"
            aria-label="Type name"
            placeholder="Name"
            value={name}
            onInput={({ currentTarget }) => (name.value = currentTarget.value)}
          />
          <Button label="Save" type="submit" />
        </form>
      </Disclosure>
    </div>
  );
}

/** For a button that removes itself, and would take the keyboard's place in the page with it. */
const thenToPlan = (act: () => void) => () => {
  act();
  document.querySelector<HTMLElement>(".plan")?.focus();
};

function showScene(): void {
  chooseTool("select");
  select([]);
}

function SelectionActions({ shapes }: { shapes: Plan }) {
  const ids = selection.value;
  const canCopy = [...shapes.discs, ...shapes.walls].some(
    ({ id }) => ids.has(id) && id !== "boundary",
  );
  const turning = { iconOnly: true, repeats: true, disabled: !canTurn(shapes, ids) };
  return (
    <div class="actions">
      <Button {...turning} label="Turn left" glyph={RotateCcw} onClick={() => turnSelection(1)} />
      <Button {...turning} label="Turn right" glyph={RotateCw} onClick={() => turnSelection(-1)} />
      <Button label="Duplicate" glyph={Copy} disabled={!canCopy} onClick={duplicateSelection} />
      <Button iconOnly label="Delete" glyph={Trash2} onClick={thenToPlan(deleteSelection)} />
    </div>
  );
}

export function Properties() {
  const [shapes, ids] = [plan.value, [...selection.value]];
  if (!shapes) return null;
  const lone = ids.length === 1 ? shapes.discs.find(({ id }) => id === ids[0]) : undefined;
  const gates = shapes.discs.filter(({ list }) => list === "gates");
  const isWall = shapes.walls.some(({ id }) => selection.value.has(id));
  const toScene = (
    <Button label="Scene" glyph={Settings2} look="quiet" onClick={thenToPlan(showScene)} />
  );
  return (
    <div class="properties">
      <Section title={titleOf(shapes, ids)} aside={ids.length > 0 && toScene}>
        {ids.length > 0 && <SelectionActions shapes={shapes} />}
        {lone?.list === "gates" && <GateOrder index={lone.index} count={gates.length} />}
        {isWall && <p class="note">Drag a point to move it, or the dot on an edge to add one.</p>}
        {inputs(groups.value.find(({ title }) => !title))}
      </Section>
      {groups.value
        .filter(({ title }) => title)
        .map((group) =>
          group.folded ? (
            <div key={group.title} class="section">
              <Disclosure title={group.title}>{inputs(group)}</Disclosure>
            </div>
          ) : (
            <Section key={group.title} title={group.title}>
              {inputs(group)}
            </Section>
          ),
        )}
      {lone?.list === "bodies" && <SaveType body={lone.index} />}
    </div>
  );
}
