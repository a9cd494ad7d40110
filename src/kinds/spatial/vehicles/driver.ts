/** From what the driver asks to what the machine does: input shaping, gears, the engine and its clutch. */
import { atan2, clamp, pow, tan } from "../../../core/math.js";
import { type Controls, type Derived, RPM, type VehicleState } from "./model.js";
import type { Design } from "./schema.js";

/** Slower than this it counts as standing, m/s. */
const STANDSTILL = 0.5;
/** The automatic gearbox keeps a gear at least this long, s. */
const GEAR_HOLD = 0.6;
/** The clutch is fully closed at this share of the way from idle to the limiter. */
const CLUTCH_BITE = 0.3;
/** How fast traction control gives the torque back, 1/s. */
const CUT_RELEASE = 4;
/** The share of its torque that a wrecked engine loses, and the pull of wrecked steering in radians. */
const POWER_LOSS = 0.8;
const STEERING_BEND = 0.05;

const towards = (from: number, to: number, most: number): number =>
  from + clamp(to - from, -most, most);

export function selectGear({ gearbox }: Design, state: VehicleState, gear: number): void {
  const chosen = clamp(gear, -1, gearbox.ratios.length);
  if (chosen === state.gear) return;
  state.gear = chosen;
  state.shifting = gearbox.shift_time;
}

/** Engine turns per wheel turn. */
export function ratioOf({ gearbox }: Design, gear: number): number {
  return gearbox.final_drive * (gear < 0 ? -gearbox.reverse : (gearbox.ratios[gear - 1] ?? 0));
}

function shapePedals({ controls, gearbox }: Design, state: VehicleState, dt: number): void {
  const { input, pedals } = state;
  const isSwapped = gearbox.brake_reverses && state.gear < 0;
  const [throttle, brake] = isSwapped
    ? [input.brake, input.throttle]
    : [input.throttle, input.brake];
  const most = input.analog ? 1 : controls.pedal_rate * dt;
  pedals.throttle = towards(pedals.throttle, throttle, most);
  pedals.brake = towards(pedals.brake, brake, most);
  if (input.analog) {
    const beyond =
      Math.max(0, Math.abs(input.steer) - controls.dead_zone) / (1 - controls.dead_zone);
    pedals.steer = Math.sign(input.steer) * pow(beyond, controls.steer_exponent);
  } else {
    const isCentring = (input.steer - pedals.steer) * pedals.steer < 0;
    const rate = controls.steer_rate * dt * (isCentring ? 2 : 1);
    pedals.steer = towards(pedals.steer, input.steer, rate);
  }
}

/** Ackermann geometry: both front wheels roll around one centre, on the line of the rear axle. */
function steerWheels({ controls, front, rear }: Design, state: VehicleState, speed: number): void {
  const fade = speed / controls.steer_fade_speed;
  const angle =
    (state.pedals.steer * controls.max_steer) / (1 + fade * fade) +
    STEERING_BEND * state.wear.steering;
  const slope = tan(-angle);
  const spread = (slope * front.track) / (2 * (front.offset - rear.offset));
  state.wheels[0].steer = atan2(slope, 1 - spread);
  state.wheels[1].steer = atan2(slope, 1 + spread);
}

function directionWanted({ throttle, brake }: Controls, gear: number): number {
  if (brake > throttle) return -1;
  return throttle > brake && gear < 0 ? 1 : gear;
}

/** Shifts by the speed over the ground, so that wheelspin and locked wheels cause no shift. */
function changeGears(design: Design, state: VehicleState, speed: number, dt: number): void {
  const { gearbox, engine } = design;
  state.shifting = Math.max(-GEAR_HOLD, state.shifting - dt);
  if (gearbox.brake_reverses && Math.abs(speed) < STANDSTILL)
    selectGear(design, state, directionWanted(state.input, state.gear));
  if (!gearbox.automatic || state.gear < 1 || state.shifting > -GEAR_HOLD) return;
  const limit = gearbox.shift_up * engine.max_rpm * RPM * (0.55 + 0.45 * state.pedals.throttle);
  const turning = (gear: number): number => (ratioOf(design, gear) * speed) / design.rear.radius;
  let { gear } = state;
  if (turning(gear) > limit) gear++;
  else while (gear > 1 && turning(gear - 1) < 0.75 * limit) gear--;
  selectGear(design, state, gear);
}

function controlTraction(
  { controls, tyres }: Design,
  { corners }: Derived,
  state: VehicleState,
  dt: number,
): void {
  let slip = 0;
  for (const [index, wheel] of state.wheels.entries()) {
    if (corners[index].share > 0) slip = Math.max(slip, Math.sign(state.gear) * wheel.slipRatio);
  }
  const needed = controls.traction_control ? clamp((slip / tyres.peak_slip - 1) / 2, 0, 0.9) : 0;
  state.cut = Math.max(needed, state.cut - CUT_RELEASE * dt);
}

function fullTorque(curve: Design["engine"]["torque_curve"], rpm: number): number {
  const next = curve.findIndex(([at]) => at > rpm);
  if (next <= 0) return curve[next === 0 ? 0 : curve.length - 1][1];
  const [[x0, y0], [x1, y1]] = [curve[next - 1], curve[next]];
  return y0 + ((y1 - y0) * (rpm - x0)) / (x1 - x0);
}

export interface Power {
  /** On the flywheel, and the most that the clutch passes, N·m. */
  readonly torque: number;
  readonly clutch: number;
}

export function applyControls(
  design: Design,
  derived: Derived,
  state: VehicleState,
  speed: number,
  dt: number,
): Power {
  changeGears(design, state, speed, dt);
  shapePedals(design, state, dt);
  steerWheels(design, state, speed);
  controlTraction(design, derived, state, dt);

  const { engine, gearbox } = design;
  const rpm = state.engineSpeed / RPM;
  const isShifting = state.shifting > 0;
  const throttle = isShifting || rpm >= engine.max_rpm ? 0 : state.pedals.throttle;
  const driving =
    fullTorque(engine.torque_curve, rpm) * (1 - state.cut) * (1 - POWER_LOSS * state.wear.engine);
  const torque = throttle * driving - ((1 - throttle) * engine.braking * rpm) / engine.max_rpm;

  const biteRange = CLUTCH_BITE * (engine.max_rpm - engine.idle_rpm);
  const bite = clamp((rpm - engine.idle_rpm) / biteRange, 0, 1);
  const holdsDriven = derived.corners.some(
    ({ share, axle }) => share > 0 && axle.handbrake_torque > 0,
  );
  const pedal = Math.max(state.input.clutch, holdsDriven ? state.input.handbrake : 0);
  const closed = isShifting || state.gear === 0 ? 0 : bite * (1 - pedal) * (1 - state.cut);
  return { torque, clutch: gearbox.clutch_torque * closed };
}
