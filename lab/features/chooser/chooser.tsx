/** The presets as cards. `scripts/make-preset-pictures.js` makes their pictures. */
import { signal } from "@preact/signals";
import { FileUp, FolderOpen, PencilRuler } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { listPresets, presetSource } from "worldfork";
import type { Json } from "../../state/fields.js";
import { kindNames, type LabKind, loadKind } from "../../state/kind.js";
import { active } from "../../state/run.js";
import { openPreset } from "../../state/tasks.js";
import { Button } from "../../ui/button.js";
import { Dialog } from "../../ui/dialog.js";
import { report } from "../../ui/notices.js";
import "./chooser.css";

interface Card {
  name: string;
  title: string;
  description: string;
  source: Json;
  kind: LabKind;
}

/** The first row, which shows the range. Each has a word on what sort of task it is. */
const FEATURED: Record<string, string> = {
  racing: "Racing",
  mining: "Hauling",
  maze: "Exploring",
  quadruped: "Robot",
  "wrecking-ball": "3D physics",
};

const cards = signal<Card[]>([]);

async function loadCards(): Promise<void> {
  const all = listPresets();
  const presets = new Set([
    ...Object.keys(FEATURED).flatMap((name) => all.filter((preset) => preset.name === name)),
    ...kindNames().flatMap((kind) => all.filter((preset) => preset.kind === kind)),
  ]);
  cards.value = await Promise.all(
    [...presets].map(async (preset) => ({
      ...preset,
      source: presetSource(preset.name),
      kind: await loadKind(preset.kind),
    })),
  );
}

function headingOf({ name, kind, source }: Card): string {
  return name in FEATURED ? "Start here" : (kind.family?.(source) ?? kind.title);
}

/** Fetched once it is in view. With `loading="lazy"` a browser would fetch several screens ahead. */
function Picture({ preset }: { preset: string }) {
  const frame = useRef<HTMLSpanElement>(null);
  const [isSeen, setSeen] = useState(false);
  useEffect(() => {
    const sight = new IntersectionObserver((entries) => {
      if (entries.some(({ isIntersecting }) => isIntersecting)) setSeen(true);
    });
    sight.observe(frame.current as HTMLElement);
    return () => sight.disconnect();
  }, []);
  return (
    <span class="card-picture" ref={frame}>
      {isSeen && <img src={`presets/${preset}.avif`} alt="" />}
    </span>
  );
}

function TaskCard({ card, onClose }: { card: Card; onClose(): void }) {
  const { name, title, description, source, kind } = card;
  const own = kind.card?.(source);
  const badge = FEATURED[name] ?? own?.badge;
  return (
    <button
      type="button"
      class="card"
      aria-current={name === active.value?.task.preset}
      onClick={async () => (await openPreset(name)) && onClose()}
    >
      <Picture preset={name} />
      <span class="card-title">
        {title} {badge && <small>{badge}</small>}
      </span>
      <span class="note">{own?.text ?? description}</span>
    </button>
  );
}

interface Props {
  onClose(): void;
  onOpenFile(): void;
  onOpenFolder(): void;
  onBuild(): Promise<void>;
}

export function Chooser({ onClose, onOpenFile, onOpenFolder, onBuild }: Props) {
  useEffect(() => void loadCards().catch((error) => report("Cannot list the tasks", error)), []);
  const build = () => onBuild().then(onClose, (error) => report("Cannot open the editor", error));
  return (
    <Dialog
      title="Choose a task"
      lead="A planner forks the world, tries hundreds of futures, and takes the best. Pick a task, then press Run."
      wide
      onClose={onClose}
    >
      {[...new Set(cards.value.map(headingOf))].map((heading) => (
        <section key={heading} class="cards">
          <h3>{heading}</h3>
          <div>
            {cards.value
              .filter((card) => headingOf(card) === heading)
              .map((card) => (
                <TaskCard key={card.name} card={card} onClose={onClose} />
              ))}
          </div>
        </section>
      ))}
      <footer class="row wrap">
        <Button label="Build your own" glyph={PencilRuler} onClick={build} />
        <Button label="Open a scene or a robot" glyph={FileUp} onClick={onOpenFile} />
        <Button label="Open a folder" glyph={FolderOpen} onClick={onOpenFolder} />
        <span class="note">
          or drop a scene, an MJCF or URDF file, a folder or a zip on this page
        </span>
      </footer>
    </Dialog>
  );
}
