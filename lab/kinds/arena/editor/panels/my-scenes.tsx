/** The list of the user's scenes. */
import { Download, FilePlus2, Pencil, Trash2 } from "lucide-preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Json } from "../../../../state/fields.js";
import { active } from "../../../../state/run.js";
import { fileNameOf } from "../../../../state/scene-link.js";
import { Button, IconButton } from "../../../../ui/button.js";
import { Dialog } from "../../../../ui/dialog.js";
import { download } from "../../../../ui/files.js";
import { dismiss, notify } from "../../../../ui/notices.js";
import { draftOf, nameOf } from "../model/draft.js";
import { hasPlan, planOf } from "../model/plan.js";
import { paintPlan } from "../plan/paint.js";
import { Pen } from "../plan/pen.js";
import { editRunningScene, openOwnScene, startBlank } from "../session.js";
import { slot } from "../state.js";
import { deleteScene, isUnstored, listScenes, type OwnScene } from "../storage.js";

/** In pixels; it is shown at half this size. */
const THUMBNAIL = [144, 96] as const;
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function Thumbnail({ source }: { source?: Json }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const context = canvas.current?.getContext("2d");
    context?.reset();
    if (!context || !source || !hasPlan(source)) return;
    const plan = planOf(source);
    const [width, height] = plan.size;
    const scale = 0.9 * Math.min(THUMBNAIL[0] / width, THUMBNAIL[1] / height);
    const camera = { centre: [width / 2, height / 2] as const, scale, screen: THUMBNAIL };
    paintPlan(new Pen(context, camera), plan, 0);
  }, [source]);
  return <canvas ref={canvas} width={THUMBNAIL[0]} height={THUMBNAIL[1]} />;
}

function remove(scene: OwnScene, name: string): void {
  if (scene.id === slot.peek().id) startBlank();
  const restore = deleteScene(scene);
  const title = `“${name}” is deleted`;
  function run(): void {
    restore();
    dismiss(title);
  }
  notify({ title, tone: "warning", actions: [{ label: "Bring it back", run }] });
}

function Entry({ scene, onOpen }: { scene: OwnScene; onOpen(): void }) {
  const { source } = useMemo(() => draftOf(scene.text), [scene.text]);
  const name = nameOf(source);
  const facts = [
    dates.format(scene.savedAt),
    scene.id === slot.value.id && "open now",
    isUnstored(scene.id) && "not stored: export it",
  ];
  const save = () => download(fileNameOf(source), scene.text);
  return (
    <li class="row">
      <button type="button" class="row own-scene" onClick={onOpen}>
        <Thumbnail source={source} />
        <span>
          <strong>{name}</strong>
          <span class="note">{facts.filter(Boolean).join(" · ")}</span>
        </span>
      </button>
      <IconButton label={`Export ${name}`} glyph={Download} onClick={save} />
      <IconButton label={`Delete ${name}`} glyph={Trash2} onClick={() => remove(scene, name)} />
    </li>
  );
}

export function MyScenes({ onClose }: { onClose(): void }) {
  const scenes = listScenes();
  const closing = (act: () => void) => () => {
    act();
    onClose();
  };
  return (
    <Dialog
      title="My scenes"
      lead="A scene is saved in this browser from its first edit on."
      onClose={onClose}
    >
      <div class="my-scenes">
        <div class="row wrap">
          <Button
            label="New scene"
            glyph={FilePlus2}
            look="primary"
            onClick={closing(startBlank)}
          />
          <Button
            label="Edit the running scene"
            glyph={Pencil}
            disabled={!active.value}
            onClick={closing(editRunningScene)}
          />
        </div>
        {scenes.length === 0 && <p class="note">None yet.</p>}
        <ul>
          {scenes.map((scene) => (
            <Entry key={scene.id} scene={scene} onOpen={closing(() => openOwnScene(scene))} />
          ))}
        </ul>
      </div>
    </Dialog>
  );
}
