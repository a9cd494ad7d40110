import * as worldfork from "worldfork";
import { createView } from "../../../lab/views/index.ts";

const host = document.getElementById("host");

/** Puts a new view of a scene's first frame on the page, with its events logged in `heard`. */
async function open(source, { appearance, plugins } = {}) {
  window.view?.dispose();
  const scene = await worldfork.loadScene(source, { plugins });
  const heard = [];
  const log = (name) => [name, (...values) => heard.push([name, ...values])];
  const events = Object.fromEntries(["onSelect", "onPush", "onBranch", "onCamera"].map(log));
  const view = await createView(scene.kind, host, events);
  const batch = await worldfork.createBatch(scene);
  const frame = { world: batch.inspect(0), action: new Float32Array(scene.channels.length) };
  batch.dispose();
  view.setAppearance({ animations: false, ...appearance });
  view.load(scene);
  view.show(frame);
  Object.assign(window, { scene, view, frame, heard });
}

Object.assign(window, { worldfork, createView, open });
