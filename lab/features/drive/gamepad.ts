/** A gamepad stands in for the drive keys, and can press each of them part of the way. */

/** From 0 to 1, by `KeyboardEvent.code`. */
export type Pressures = Readonly<Record<string, number>>;

/** A stick at rest strays by up to about a tenth. */
const DEAD_ZONE = 0.15;
/** So that the jitter of a stick sends no new action. */
const NOTCHES = 100;
/** Places in the standard mapping: https://w3c.github.io/gamepad/#remapping */
const BUTTONS = {
  south: 0,
  leftBumper: 4,
  rightBumper: 5,
  leftTrigger: 6,
  rightTrigger: 7,
  start: 9,
  up: 12,
  down: 13,
  left: 14,
  right: 15,
};

function pressuresOf({ axes: [x, y], buttons }: Gamepad): Pressures {
  const button = (name: keyof typeof BUTTONS): number => buttons[BUTTONS[name]]?.value ?? 0;
  const tilt = (axis: number): number => Math.max(0, (axis - DEAD_ZONE) / (1 - DEAD_ZONE));
  // A thumb that steers also tips the stick, which must not fight the triggers.
  const along = button("leftTrigger") + button("rightTrigger") > 0 ? 0 : y;
  const pressures = {
    KeyW: Math.max(tilt(-along), button("up"), button("rightTrigger")),
    KeyS: Math.max(tilt(along), button("down"), button("leftTrigger")),
    KeyA: Math.max(tilt(-x), button("left")),
    KeyD: Math.max(tilt(x), button("right")),
    KeyQ: button("leftBumper"),
    KeyE: button("rightBumper"),
    Space: button("south"),
  };
  return Object.fromEntries(
    Object.entries(pressures).map(([code, value]) => [code, Math.round(NOTCHES * value) / NOTCHES]),
  );
}

/** Reports changes until the returned function is called. Browsers send no event for them, so it polls. */
export function watchGamepad(onChange: (now: Pressures) => void, onStart: () => void): () => void {
  let [last, wasStarting] = ["{}", false];
  let request = requestAnimationFrame(function poll() {
    request = requestAnimationFrame(poll);
    // A page that is not secure may have no `getGamepads`.
    const pad = navigator.getGamepads?.().find((each) => each?.mapping === "standard");
    const now = pad ? pressuresOf(pad) : {};
    if (JSON.stringify(now) !== last) onChange(now);
    const isStarting = pad?.buttons[BUTTONS.start]?.pressed ?? false;
    if (isStarting && !wasStarting) onStart();
    [last, wasStarting] = [JSON.stringify(now), isStarting];
  });
  return () => cancelAnimationFrame(request);
}
