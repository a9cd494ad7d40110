import { Vector3 } from "three";
import type { Futures, Scene } from "worldfork";
import { BodyPicker } from "./body-picker.js";
import { CameraOperator } from "./camera-operator.js";
import type { Content, ContentFactory, Drawing } from "./content.js";
import { FuturesLayer } from "./futures.js";
import { Lines } from "./lines.js";
import { Marks } from "./marks.js";
import { type Drag, PointerControls } from "./pointer.js";
import { Signs } from "./signs.js";
import { Stage } from "./stage.js";
import { SIGNALS, THEMES } from "./theme.js";
import type {
  Appearance,
  CameraCommand,
  DrawStats,
  Following,
  Insets,
  Layer,
  Layers,
  LegendEntry,
  Reading,
  ViewEvents,
  ViewFrame,
} from "./view.js";

/** A world that has stood still for this long is paused, and idle motion starts. In milliseconds. */
const PAUSED_MS = 250;

/**
 * A picture of a world. It is fed plain data, live or recorded, and never steps anything. A kind of
 * scene supplies only its `Content`. Several views may share a page.
 */
export class StageView {
  private readonly stage: Stage;
  private readonly futures: FuturesLayer;
  private readonly picker: BodyPicker;
  private readonly operator: CameraOperator;
  private readonly controls: PointerControls;
  private readonly drawing: { -readonly [Key in keyof Drawing]: Drawing[Key] };
  private readonly centre = new Vector3();

  private appearance: Appearance = {
    style: "futuristic",
    animations: !matchMedia("(prefers-reduced-motion: reduce)").matches,
  };
  private scene: Scene | undefined;
  private content: Content | undefined;
  private frame: ViewFrame | undefined;
  private shownAt = 0;
  private reportedCamera = "";

  constructor(
    host: HTMLElement,
    private readonly createContent: ContentFactory,
    private readonly events: ViewEvents,
  ) {
    this.stage = new Stage(host, {
      aim: () => this.aim(),
      compose: (now) => this.compose(now),
      cameraChanged: () => this.reportCamera(),
    });
    const { rig, scene, canvas, element, signal } = this.stage;
    this.futures = new FuturesLayer(rig.size);
    this.picker = new BodyPicker(rig);
    this.operator = new CameraOperator(rig);
    this.controls = new PointerControls(
      canvas,
      rig,
      {
        grab: (x, y) => this.grabHandle(x, y) ?? this.grabBody(x, y),
        click: (x, y) => this.click(x, y),
      },
      signal,
    );
    this.drawing = {
      layers: {},
      selected: undefined,
      time: 0,
      animations: this.appearance.animations,
      cut: true,
      pixelsPerMetre: 1,
      shot: rig.shown,
      eye: rig.camera.position,
      frustum: rig.frustum,
      lines: new Lines(rig.size),
      marks: new Marks(),
      signs: new Signs(element, rig),
    };
    const { marks, lines } = this.drawing;
    for (const [i, { mesh }] of [marks, this.futures.lines, lines].entries()) {
      mesh.renderOrder = i + 1;
      scene.add(mesh);
    }
    lines.mesh.material.depthTest = false;
    this.setAppearance({});
    // For scripts that drive the page, and cannot see the picture.
    Object.assign(canvas, { findSubject: () => this.findSubject() });
  }

  /**
   * Replaces the scene, and clears the frame, the futures and the selection. If the physics is the
   * same as before and `keepCamera` is set, as after a change of rewards, those and the camera stay.
   */
  load(scene: Scene, { keepCamera = false } = {}): void {
    const keep = keepCamera && scene.fingerprint === this.scene?.fingerprint;
    const { framing } = this.build(scene);
    this.stage.canvas.ariaLabel = `The world: ${scene.name}`;
    if (keep) return;
    this.controls.letGo();
    this.frame = undefined;
    this.drawing.selected = undefined;
    this.futures.set(undefined);
    this.futures.colors.clear();
    this.stage.measure();
    this.stage.rig.frame(framing);
  }

  /** Cheap: drawing waits for the next animation frame. The view keeps `frame`, and never changes it. */
  show(frame: ViewFrame): void {
    const isFirst = !this.frame;
    this.drawing.cut ||= frame.cut === true;
    this.frame = frame;
    this.shownAt = performance.now();
    if (isFirst) {
      const framing = this.content?.frameWorld?.(frame.world);
      if (framing) this.stage.rig.frame(framing);
      this.operator.begin();
    }
    this.stage.invalidate();
  }

  /**
   * A `SearchTree` will do. The path down to node `highlight`, or else the best one, stands out.
   * With `agent`, it is all that the other agents show.
   */
  showFutures(futures: Futures | undefined, highlight?: number, agent?: number): void {
    this.futures.set(this.content?.takeFutures?.(futures, highlight) ?? futures, highlight, agent);
    this.stage.invalidate();
  }

  /** The camera fits and follows within what the insets leave. */
  setInsets(insets: Insets): void {
    const { rig } = this.stage;
    if (this.frame) rig.glide();
    rig.resize(rig.size.x, rig.size.y, insets);
  }

  setFollowing(following: Following): void {
    this.operator.set(following);
  }

  /** `switches` overrules the layers' first states. */
  setLayers(layers: readonly Layer[], switches: Layers = {}): void {
    const isOn = ({ id, isOnAtFirst = false, isHiddenWhenClean }: Layer) =>
      (switches[id] ?? isOnAtFirst) && !(switches.clean && isHiddenWhenClean);
    const states = layers.map((layer) => [layer.id, isOn(layer)]);
    this.drawing.layers = { ...Object.fromEntries(states), clean: switches.clean };
    this.stage.invalidate();
  }

  /** Keeps the frame, the futures, the camera and the selection. */
  setAppearance(appearance: Partial<Appearance>): void {
    const { style } = this.appearance;
    this.appearance = { ...this.appearance, ...appearance };
    this.stage.rig.glides = this.drawing.animations = this.appearance.animations;
    if (this.scene && style !== this.appearance.style) this.build(this.scene);
    this.stage.invalidate();
  }

  /** By index into `world.bodies`. */
  select(body: number | undefined): void {
    if (this.stage.rig.following && body !== this.drawing.selected) this.stage.rig.glide();
    this.drawing.selected = body;
    this.stage.invalidate();
  }

  camera(command: CameraCommand): void {
    const { rig } = this.stage;
    if (command.type === "reset") rig.reset();
    else if (command.type === "preset") rig.usePreset(command.id);
    else if (command.type === "zoom") rig.zoom(command.factor);
    else rig.follow(command.on);
    if (command.type === "reset") this.operator.acceptSize();
  }

  /** What the colours of the visible layers mean in this scene. */
  legend(): LegendEntry[] {
    const { layers } = this.drawing;
    return [...this.futures.legend(), ...(this.content?.legend() ?? [])].filter(
      ([layer]) => layers[layer] && !layers.clean,
    );
  }

  /** The body that is followed and measured while none is selected. */
  get lead(): number | undefined {
    return this.content?.lead;
  }

  /** Measurements of the selected body, or else of the first agent. */
  readings(): Reading[] {
    const { content, frame } = this;
    if (!content || !frame) return [];
    const body = this.subject(content, frame);
    return body < frame.world.bodies.length ? content.readings(frame, body) : [];
  }

  stats(): DrawStats {
    const { frames, cpuMs, renderer } = this.stage;
    const { render, memory, programs } = renderer.info;
    const shown = Number(this.futures.lines.mesh.visible);
    return {
      frames,
      cpuMs,
      calls: render.calls,
      triangles: render.triangles,
      segments: shown * this.futures.segments,
      totalSegments: shown * this.futures.totalSegments,
      gpuObjects: memory.geometries + memory.textures + (programs?.length ?? 0),
    };
  }

  /** Draws at once. The canvas can be read until the caller yields. */
  capture(): HTMLCanvasElement {
    this.stage.draw(performance.now());
    return this.stage.canvas;
  }

  dispose(): void {
    this.content?.dispose?.();
    this.content = this.frame = this.scene = undefined;
    this.stage.dispose();
  }

  /** The old content stays if the new one cannot be made. */
  private build(scene: Scene): Content {
    const { stage } = this;
    const theme = THEMES[this.appearance.style];
    const content = this.createContent(scene, theme, stage.materials);
    if (this.content) stage.materials.release(this.content.root);
    this.content?.dispose?.();
    this.scene = scene;
    this.content = content;
    this.drawing.cut = true;
    this.futures.avoidsEndings = scene.reportsFailures === true;
    this.futures.lines.mesh.material.depthTest = !content.futuresOnTop;
    stage.scene.add(content.root);
    stage.light(theme, content);
    return content;
  }

  private subject(content: Content, { world }: ViewFrame): number {
    const { selected } = this.drawing;
    return selected !== undefined && selected in world.bodies ? selected : content.lead;
  }

  /** The subject's centre and radius on the screen, in the next picture. */
  private findSubject(): { x: number; y: number; radius: number } | undefined {
    const { content, frame, centre } = this;
    if (!content || !frame) return undefined;
    this.aim();
    this.stage.rig.update(performance.now());
    const radius = this.locateSubject(content, frame) * this.stage.rig.toScreen(centre);
    return radius > 0 ? { x: centre.x, y: centre.y, radius } : undefined;
  }

  /** Writes its centre to `this.centre`, and returns its radius; 0 if it is not on show. */
  private locateSubject(content: Content, frame: ViewFrame): number {
    const body = this.subject(content, frame);
    return body < frame.world.bodies.length ? content.locate(frame.world, body, this.centre) : 0;
  }

  private aim(): void {
    const { content, frame, centre } = this;
    if (!content || !frame || !this.stage.rig.following) return;
    if (!this.locateSubject(content, frame)) return;
    content.steady?.(centre);
    this.stage.rig.track(centre, content.behind?.(frame.world, this.subject(content, frame)));
  }

  private compose(now: number): boolean {
    const { content, frame, drawing, scene } = this;
    const { lines, marks, signs } = drawing;
    lines.clear();
    marks.clear();
    signs.clear();
    if (content && frame && scene) {
      const idle = Math.max(0, now - this.shownAt - PAUSED_MS) / 1000;
      drawing.time = drawing.animations ? frame.world.frame * scene.dt + idle : 0;
      drawing.pixelsPerMetre = this.stage.rig.pixelsPerMetre;
      content.update(frame, drawing);
      drawing.cut = false;
      this.operator.watch(this.centre, this.locateSubject(content, frame), frame.world.frame > 0);
      this.ringSelection(content, frame);
      this.picker.draw(content, frame.world, drawing);
    }
    lines.commit();
    marks.commit();
    signs.commit();
    const colors = this.futures.colors.size;
    this.futures.update(drawing.layers.futures === true, content?.futuresLift ?? 0);
    if (this.futures.colors.size !== colors) this.events.onLegend?.();
    return drawing.animations && frame !== undefined && content?.idles === true;
  }

  private ringSelection(content: Content, { world }: ViewFrame): void {
    const { selected, layers, marks, time, pixelsPerMetre } = this.drawing;
    if (selected === undefined || !layers.selection || !(selected in world.bodies)) return;
    const size = content.locate(world, selected, this.centre);
    if (size === 0) return;
    const { x, y, z } = this.centre;
    marks.disc(x, y, z, 1.6 * size + 6 / pixelsPerMetre, SIGNALS.chosen, 0.9);
    marks.ring(3 / pixelsPerMetre).dashed(4, time / 8);
    if (!content.framing.planar) marks.facing();
  }

  private bodyAt(x: number, y: number): number | undefined {
    return this.content && this.frame && this.picker.pick(this.content, this.frame.world, x, y);
  }

  private grabHandle(x: number, y: number): Drag | undefined {
    const { content, frame, stage } = this;
    const { onCommand } = this.events;
    if (!content || !frame || !onCommand) return undefined;
    stage.invalidate();
    const send: typeof onCommand = (subject, command) => {
      onCommand(subject, command);
      stage.invalidate();
    };
    return content.grab?.(frame.world, { x, y, rig: stage.rig, send });
  }

  private grabBody(x: number, y: number): Drag | undefined {
    const body = this.events.onPush && this.bodyAt(x, y);
    if (body === undefined) return undefined;
    const push = () => {
      if (!this.content || !this.frame) return;
      this.events.onPush?.(body, this.picker.measure(this.content, this.frame.world).toArray());
    };
    return this.picker.grab(body, push, () => this.stage.invalidate());
  }

  private click(x: number, y: number): void {
    const body = this.bodyAt(x, y);
    const node = body === undefined ? this.futures.pick(this.stage.rig, x, y) : undefined;
    if (node !== undefined && this.events.onBranch) {
      this.events.onBranch(node);
    } else {
      this.select(body);
      this.events.onSelect?.(body);
    }
  }

  private reportCamera(): void {
    if (!this.content) return;
    const { state } = this.stage.rig;
    const summary = JSON.stringify(state);
    if (summary === this.reportedCamera) return;
    this.reportedCamera = summary;
    this.events.onCamera?.(state);
  }
}
