import { Vector3 } from "three";
import * as worldfork from "worldfork";
import { hashJson } from "#lib/core/hash.js";
import { KINDS } from "../../../lab/kinds/index.ts";
import { createView } from "../../../lab/render/create-view.ts";

const host = document.getElementById("host");

/** Shows a scene's first frame, in the view that is on the page if there is one. */
async function showScene(source, plugins) {
  const scene = await worldfork.loadScene(source, { plugins });
  const kind = await KINDS[scene.kind]();
  if (!window.view) {
    const heard = [];
    const log = (name) => [name, (...values) => heard.push([name, ...values])];
    const events = Object.fromEntries(["onSelect", "onPush", "onBranch", "onCamera"].map(log));
    Object.assign(window, {
      view: await createView(kind.view(), host, events),
      heard,
      switches: {},
    });
    window.view.setAppearance({ animations: false });
  }
  const batch = await worldfork.createBatch(scene);
  const frame = { world: batch.inspect(0), action: new Float32Array(scene.channels.length) };
  batch.dispose();
  window.view.load(scene);
  window.view.show(frame);
  Object.assign(window, { kind, scene, frame });
  setLayers({});
}

function setLayers(switches) {
  window.view.setLayers(window.kind.layers(window.scene), Object.assign(window.switches, switches));
}

/** Starts afresh, with a new `view` whose events are logged in `heard`. */
async function openView(source, { appearance = {}, plugins } = {}) {
  window.view?.dispose();
  window.view = undefined;
  await showScene(source, plugins);
  window.view.setAppearance(appearance);
}

/** Where a point of the world is on the page. */
function screenOf(x, y, z = 0) {
  window.view.stage.hooks.aim();
  window.view.stage.rig.update(performance.now());
  const point = new Vector3(x, y, z).project(window.view.stage.rig.camera);
  return [((point.x + 1) * innerWidth) / 2, ((1 - point.y) * innerHeight) / 2];
}

/** The view's picture, shrunk to a checksum. */
function picture() {
  // With no time gone by, so that idle motion has not started.
  window.view.stage.draw(0);
  return hashJson(window.view.stage.canvas.toDataURL());
}

Object.assign(window, { worldfork, setLayers, openView, showScene, screenOf, picture });
