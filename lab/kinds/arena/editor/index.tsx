/** The scene editor, as the shell sees it. */
import { Download, FilePlus2, Play, Redo2, Undo2, Upload } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { Copyable } from "../../../features/share/share.js";
import { withOpenModel } from "../../../state/model-files.js";
import { active } from "../../../state/run.js";
import { fragmentOf } from "../../../state/scene-link.js";
import { compact, roomy } from "../../../state/shell.js";
import { Button } from "../../../ui/button.js";
import { Dialog, openDialogs } from "../../../ui/dialog.js";
import { lazy } from "../../../ui/lazy.js";
import { Notices } from "../../../ui/notices.js";
import { Segmented } from "../../../ui/segmented.js";
import { onEditorKey, takeBack } from "./keys.js";
import { Palette, ShapeList } from "./panels/palette.js";
import { Problems } from "./panels/problems.js";
import { Properties } from "./panels/properties.js";
import { PlanView } from "./plan/plan-view.js";
import {
  editRunningScene,
  enter,
  exportFile,
  importFile,
  isStarting,
  keepDraft,
  otherScene,
  runDraft,
  startBlank,
} from "./session.js";
import { canRedo, canUndo, draft, plan, redoEdit, verdict, view, wantedView } from "./state.js";
import { sketch } from "./tools.js";
import "./editor.css";

export { startBuilding } from "./session.js";

const JsonView = lazy(async () => (await import("./json/json-view.js")).JsonView);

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
      <Button {...style} label="New" glyph={FilePlus2} onClick={startBlank} />
      <Button {...style} label="Import" glyph={Upload} onClick={importFile} />
      <Button {...style} label="Export" glyph={Download} onClick={exportFile} />
    </div>
  );
}

function OtherScene() {
  if (otherScene.value === undefined) return null;
  return (
    <div class="row wrap other-scene" role="status">
      <p>This is your draft from before. The running scene is “{otherScene.value}”.</p>
      <Button label="Keep the draft" onClick={keepDraft} />
      <Button label="Edit the running scene" onClick={editRunningScene} />
    </div>
  );
}

function Reference() {
  const run = active.value;
  const Body = run?.task.kind.Reference;
  if (!Body || otherScene.value !== undefined) return null;
  return (
    <aside class="editor-properties scroll" aria-label="Reference">
      <Body scene={run.scene} />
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
  const isWide = roomy.value && !compact.value;
  return (
    <div class="editor">
      {hasPlan && (
        <aside class="editor-tools scroll" aria-label="Tools and shapes">
          <Palette />
          {!isWide && <Properties />}
          <ShapeList />
        </aside>
      )}
      <main aria-label="Scene editor">
        <Bar />
        <OtherScene />
        <div class="viewport">
          {hasPlan ? <PlanView /> : <JsonView />}
          {openDialogs.value === 0 && <Notices />}
        </div>
        <Problems />
      </main>
      {hasPlan && isWide && (
        <aside class="editor-properties scroll" aria-label="Properties">
          <Properties />
        </aside>
      )}
      {!plan.value && !compact.value && <Reference />}
    </div>
  );
}

export function DraftName() {
  const name = draft.value.source?.name;
  return <>{typeof name === "string" && name.trim() ? name : "Untitled scene"}</>;
}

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
        label="Undo"
        glyph={Undo2}
        disabled={!canUndo.value && sketch.value.length === 0}
        onClick={takeBack}
      />
      <Button label="Redo" glyph={Redo2} disabled={!canRedo.value} onClick={redoEdit} />
    </fieldset>
  );
}

export function ShareDraft({ onClose }: { onClose(): void }) {
  const { source } = draft.value;
  const isValid = source && verdict.value.errors.length === 0;
  const fragment = isValid && fragmentOf(withOpenModel(source));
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
        {fragment && (
          <Copyable title="Link" text={location.origin + location.pathname + fragment} />
        )}
        <footer class="row">
          <p class="note">{!fragment && `${whyNot} Pass it on as a file.`}</p>
          <Button label="Download scene" glyph={Download} onClick={exportFile} />
        </footer>
      </div>
    </Dialog>
  );
}
