import { Scene, WebGLRenderer } from "three";
import { CameraRig } from "./camera.js";
import type { Content } from "./content.js";
import { Gizmo } from "./gizmo.js";
import { Lighting } from "./lighting.js";
import { backgroundOf, Materials } from "./materials.js";
import { Pacer } from "./pacer.js";
import type { Theme } from "./theme.js";
import "./stage.css";

const MAX_PIXEL_RATIO = 2;

export interface StageHooks {
  /** Before the camera is placed. */
  aim(): void;
  /** Sets the scene up for a picture. Returns whether it has idle motion to go on with. */
  compose(now: number): boolean;
  cameraChanged(): void;
}

function createRenderer(canvas: HTMLCanvasElement): WebGLRenderer {
  const context = canvas.getContext("webgl2", { antialias: true, alpha: false });
  if (!context) {
    throw new Error(
      "This browser has no WebGL 2, so the world cannot be drawn. Turn on hardware acceleration, or try another browser.",
    );
  }
  const renderer = new WebGLRenderer({ canvas, context });
  renderer.shadowMap.enabled = true;
  // The count then includes the shadow pass.
  renderer.info.autoReset = false;
  return renderer;
}

/** A lit canvas with a camera. It draws when asked to, and never while it cannot be seen. */
export class Stage {
  readonly element = document.createElement("div");
  readonly canvas = document.createElement("canvas");
  readonly scene = new Scene();
  readonly materials = new Materials();
  readonly renderer = createRenderer(this.canvas);
  private readonly lighting = new Lighting(this.scene);
  readonly rig: CameraRig;
  /** Aborts on `dispose`. */
  readonly signal: AbortSignal;
  frames = 0;
  cpuMs = 0;
  private readonly pacer = new Pacer(this.renderer.getContext() as WebGL2RenderingContext);
  private readonly gizmo: Gizmo;
  private readonly resizing = new ResizeObserver(() => this.measure());
  private readonly life = new AbortController();
  private request = 0;
  private stale = false;
  private hasRoom = false;
  private resized = true;

  constructor(
    host: HTMLElement,
    private readonly hooks: StageHooks,
  ) {
    const { signal } = this.life;
    this.signal = signal;
    this.rig = new CameraRig(() => {
      this.invalidate();
      hooks.cameraChanged();
    });
    this.element.className = "stage";
    this.element.append(this.canvas);
    this.gizmo = new Gizmo(this.element, this.rig, signal);
    host.append(this.element);
    this.resizing.observe(this.element);
    document.addEventListener("visibilitychange", () => this.invalidate(), { signal });
    this.canvas.addEventListener("webglcontextrestored", () => this.restore(), { signal });
  }

  /** Asks for a picture at the next animation frame. */
  invalidate(): void {
    this.stale = true;
    this.schedule();
  }

  /** Lights the stage for a content. */
  light(theme: Theme, { framing, fade }: Content): void {
    this.materials.setSurroundings(theme, framing.up, fade);
    this.lighting.set(theme, framing);
    this.renderer.setClearColor(backgroundOf(theme, fade));
    this.invalidate();
  }

  /** Takes the size of the host. */
  measure(): void {
    const { clientWidth: width, clientHeight: height } = this.element;
    this.hasRoom = width > 0 && height > 0;
    if (!this.hasRoom) return;
    this.resized = true;
    this.rig.resize(width, height);
  }

  draw(now: number): void {
    const started = performance.now();
    const { renderer, rig } = this;
    // Resizing clears the canvas, so it waits for the picture that fills it again.
    if (this.resized) {
      const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
      renderer.setDrawingBufferSize(rig.size.x, rig.size.y, ratio);
      this.resized = false;
    }
    this.hooks.aim();
    this.stale = rig.update(now);
    const idles = this.hooks.compose(now);
    this.lighting.update(rig);
    this.gizmo.update();
    renderer.info.reset();
    renderer.render(this.scene, rig.camera);
    this.pacer.drew(now);
    this.frames++;
    this.cpuMs = performance.now() - started;
    if (this.stale || idles) this.schedule();
  }

  dispose(): void {
    this.life.abort();
    cancelAnimationFrame(this.request);
    this.resizing.disconnect();
    this.materials.release(this.scene);
    this.materials.dispose();
    this.lighting.dispose();
    this.renderer.dispose();
    // A browser allows few contexts, and would otherwise keep this one until it is collected.
    this.renderer.forceContextLoss();
    this.element.remove();
  }

  private schedule(): void {
    if (!this.signal.aborted) this.request ||= requestAnimationFrame(this.tick);
  }

  private readonly tick = (now: number): void => {
    this.request = 0;
    if (document.hidden || !this.hasRoom) return;
    if (this.pacer.allows(now, !this.stale)) this.draw(now);
    else this.schedule();
  };

  private restore(): void {
    this.pacer.reset();
    this.invalidate();
  }
}
