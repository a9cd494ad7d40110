/** The draft as text, in CodeMirror. Typing goes into the editor's one history. */
import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
} from "@codemirror/autocomplete";
import { defaultKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import {
  bracketMatching,
  foldGutter,
  foldKeymap,
  indentOnInput,
  syntaxHighlighting,
} from "@codemirror/language";
import { type Diagnostic, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Annotation } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { effect } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Problem } from "worldfork";
import { draftOf } from "../model/draft.js";
import { focusedProblem } from "../panels/problems.js";
import { draft, replaceDraft, text, verdict, wantedView } from "../state.js";
import { complete, createRangeFinder } from "./assist.js";
import "./json.css";

/** Keys that follow one another faster than this are undone as one. */
const BURST_MS = 700;
/** Marks a change that the draft already has. */
const fromDraft = Annotation.define<boolean>();

const EXTENSIONS = [
  lineNumbers(),
  lintGutter(),
  foldGutter(),
  drawSelection(),
  highlightActiveLine(),
  json(),
  syntaxHighlighting(classHighlighter),
  bracketMatching(),
  closeBrackets(),
  indentOnInput(),
  autocompletion({ override: [complete], icons: false }),
  keymap.of([
    // Tab still leaves the text when there is nothing to accept.
    { key: "Tab", run: acceptCompletion },
    ...closeBracketsKeymap,
    ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
    ...searchKeymap,
    ...foldKeymap,
    ...lintKeymap,
  ]),
  EditorView.darkTheme.of(true),
  EditorView.contentAttributes.of({ "aria-label": "Scene JSON" }),
];

function recordTyping() {
  let burst = { lastAt: 0 };
  return EditorView.updateListener.of(({ docChanged, state, transactions }) => {
    if (!docChanged || transactions.some((change) => change.annotation(fromDraft))) return;
    if (performance.now() - burst.lastAt > BURST_MS) burst = { lastAt: 0 };
    burst.lastAt = performance.now();
    // Stay on the text, or the plan would come back as soon as a keystroke made it valid.
    wantedView.value = "json";
    replaceDraft(draftOf(state.doc.toString()), burst);
  });
}

/** Replaces only the part that differs, and shows it. */
function showText(view: EditorView, next: string): void {
  const old = view.state.doc.toString();
  if (old === next) return;
  let [from, tail] = [0, 0];
  const shorter = Math.min(old.length, next.length);
  while (from < shorter && old[from] === next[from]) from++;
  while (from + tail < shorter && old.at(-1 - tail) === next.at(-1 - tail)) tail++;
  view.dispatch({
    changes: { from, to: old.length - tail, insert: next.slice(from, next.length - tail) },
    selection: { anchor: from },
    scrollIntoView: true,
    annotations: fromDraft.of(true),
  });
}

function markProblems(view: EditorView): void {
  const { errors, warnings, of } = verdict.value;
  if (of !== draft.value) return;
  const rangeOf = createRangeFinder(view.state.doc);
  const marks = (problems: readonly Problem[], severity: Diagnostic["severity"]) =>
    problems.map((problem) => ({ ...rangeOf(problem), severity, message: String(problem) }));
  view.dispatch(
    setDiagnostics(view.state, [...marks(errors, "error"), ...marks(warnings, "warning")]),
  );
}

function showFocused(view: EditorView): void {
  const problem = focusedProblem.value;
  if (!problem) return;
  const { from, to } = createRangeFinder(view.state.doc)(problem);
  const effects = EditorView.scrollIntoView(from, { y: "center" });
  view.dispatch({ selection: { anchor: from, head: to }, effects });
  view.focus();
  focusedProblem.value = undefined;
}

function mount(parent: HTMLElement): () => void {
  const view = new EditorView({
    parent,
    doc: text.peek(),
    extensions: [EXTENSIONS, recordTyping()],
  });
  const stop = effect(() => {
    showText(view, text.value);
    markProblems(view);
    showFocused(view);
  });
  return () => {
    stop();
    view.destroy();
  };
}

export function JsonView() {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => mount(element.current as HTMLElement), []);
  return <div class="json" ref={element} />;
}
