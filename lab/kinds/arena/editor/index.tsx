/** The scene editor, as the shell sees it. */

import { signal } from "@preact/signals";
import { Download, FilePlus2, Library, Play, Redo2, Undo2, Upload } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { Copyable } from "../../../features/share/share.js";
import { withOpenModel } from "../../../state/model-files.js";
import { active } from "../../../state/run.js";
import { fragmentOf, linkTo } from "../../../state/scene-link.js";
import { compact, openDialog, roomy } from "../../../state/shell.js";
import { Button } from "../../../ui/button.js";
import { Dialog, openDialogs } from "../../../ui/dialog.js";
import { lazy } from "../../../ui/lazy.js";
import { Notices } from "../../../ui/notices.js";
import { mediaQuery } from "../../../ui/preferences.js";
import { Segmented } from "../../../ui/segmented.js";
import { onEditorKey, takeBack } from "./keys.js";
import { nameOf } from "./model/draft.js";
import { MyScenes } from "./panels/my-scenes.js";
import { Palette } from "./panels/palette.js";
import { Problems } from "./panels/problems.js";
import { Properties } from "./panels/properties.js";
import { ShapeList } from "./panels/shape-list.js";
import { PlanView } from "./plan/plan-view.js";
import {
  enter,
  enterBlank,
  exportFile,
  importFile,
  isOfRun,
  isStarting,
  runDraft,
  startBlank,
} from "./session.js";
import { canRedo, canUndo, draft, plan, redoEdit, verdict, view, wantedView } from "./state.js";
import { listScenes } from "./storage.js";
import { sketch } from "./tools.js";
import "./editor.css";

export { applyDraft, keepChanges } from "./session.js";

const JsonView = lazy(async () => (await import("./json/json-view.js")).JsonView);

const isUpright = mediaQuery("(orientation: portrait)");
const showScenes = (): void => openDialog(MyScenes);

/** A blank arena, behind the user's scenes if there are any. */
export function startBuilding(): void {
  enterBlank();
  if (listScenes().length > 0) showScenes();
}

function Bar() {
  const views = [
    { id: "plan", label: "Plan", disabled: !plan.value },
    { id: "json", label: "JSON" },
  ] as const;
  const style = { look: "quiet", iconOnly: compact.value } as const;
  return (
    <div class="editor-bar">
      <Segmented
        label="View"
        options={views}
        value={view.value}
        onChange={(id) => (wantedView.value = id)}
      />
      <Button {...style} label="My scenes" glyph={Library} onClick={showScenes} />
      <Button {...style} label="New" glyph={FilePlus2} onClick={startBlank} />
      <Button {...style} label="Import" glyph={Upload} onClick={importFile} />
      <Button {...style} label="Export" glyph={Download} onClick={exportFile} />
    </div>
  );
}

function Reference() {
  const run = active.value;
  const Body = run?.task.kind.Reference;
  if (!Body || !isOfRun.value) return null;
  return (
    <aside class="editor-properties scroll" aria-label="Reference">
      <Body scene={run.scene} />
    </aside>
  );
}

const PANES = [
  { id: "draw", label: "Draw", Body: Palette },
  { id: "properties", label: "Properties", Body: Properties },
  { id: "shapes", label: "Shapes", Body: ShapeList },
];
const pane = signal("draw");

/** Where there is room for one panel only, they take turns. */
function Panes() {
  const { Body } = PANES.find(({ id }) => id === pane.value) ?? PANES[0];
  return (
    <aside class="editor-panes" aria-label="Panels">
      <Segmented
        label="Panel"
        options={PANES}
        value={pane.value}
        onChange={(id) => (pane.value = id)}
      />
      <div class="scroll">
        <Body />
      </div>
    </aside>
  );
}

export function Editor() {
  useLayoutEffect(enter, []);
  useLayoutEffect(() => {
    addEventListener("keydown", onEditorKey);
    return () => removeEventListener("keydown", onEditorKey);
  }, []);
  const hasPlan = view.value === "plan";
  const hasSides = hasPlan && !compact.value && (roomy.value || isUpright.value);
  return (
    <div class="editor" data-sides={hasSides || undefined}>
      {hasSides && (
        <aside class="editor-tools scroll" aria-label="Tools and shapes">
          <Palette />
          <ShapeList />
        </aside>
      )}
      {hasPlan && !hasSides && <Panes />}
      <main aria-label="Scene editor">
        <Bar />
        <div class="viewport">
          {hasPlan ? <PlanView /> : <JsonView />}
          {openDialogs.value === 0 && <Notices />}
        </div>
        <Problems />
      </main>
      {hasSides && (
        <aside class="editor-properties scroll" aria-label="Properties">
          <Properties />
        </aside>
      )}
      {!plan.value && !compact.value && <Reference />}
    </div>
  );
}

export const DraftName = () => <>{nameOf(draft.value.source)}</>;

export function EditorTransport() {
  const isFaulty = verdict.value.errors.length > 0;
  return (
    <fieldset class="transport" aria-label="Draft">
      <Button
        label="Run"
        glyph={Play}
        look="primary"
        title={isFaulty ? "The draft has errors" : "Run the draft"}
        disabled={isFaulty || isStarting.value}
        onClick={runDraft}
      />
      <Button
        repeats
        label="Undo"
        glyph={Undo2}
        disabled={!canUndo.value && sketch.value.length === 0}
        onClick={takeBack}
      />
      <Button repeats label="Redo" glyph={Redo2} disabled={!canRedo.value} onClick={redoEdit} />
    </fieldset>
  );
}

export function ShareDraft({ onClose }: { onClose(): void }) {
  const { source } = draft.value;
  const isValid = source && verdict.value.errors.length === 0;
  const link = isValid && linkTo(fragmentOf(withOpenModel(source)));
  const whyNot = isValid
    ? "This scene is too large for a link."
    : "A draft with errors has no link.";
  return (
    <Dialog
      title="Share this scene"
      lead="The link holds the whole scene, and no server keeps a copy."
      onClose={onClose}
    >
      <div class="share">
        {link && <Copyable title="Link" text={link} />}
        <footer class="row">
          <p class="note">{!link && `${whyNot} Pass it on as a file.`}</p>
          <Button label="Download scene" glyph={Download} onClick={exportFile} />
        </footer>
      </div>
    </Dialog>
  );
}
