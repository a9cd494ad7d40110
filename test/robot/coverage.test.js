import { describe, expect, test } from "vitest";
import { loadScene } from "worldfork";
import { FLOOR, mjcf } from "./models.js";

const TETRAHEDRON = '<asset><mesh name="rock" vertex="0 0 0 1 0 0 0 1 0 0 0 1"/></asset>';

/** A hinged arm with a ball joint, over a floor. Each part is added to the element of its name. */
function sceneOf({ joint = "", geom = "", body = "", world = "", more = "", ...keys }) {
  const xml = mjcf(
    `${FLOOR}${world}<site name="post"/>
    <body name="arm" pos="0 0 1">
      <joint name="hinge" axis="0 1 0" ${joint}/><geom name="rod" size="0.1 0.2 0.3" pos="1 0 0" ${geom}/>
      <site name="tip"/><camera name="eye"/>${body}
      <body name="hand"><joint name="wrist" type="ball"/><geom name="palm" size="0.1"/></body>
    </body>`,
    more,
  );
  return { kind: "robot", xml, ...keys };
}

const reasonsOf = async (parts) => (await loadScene(sceneOf(parts))).engineReasons;
const option = (attributes, parts) => ({ more: `<option ${attributes}/>`, ...parts });
const flag = (attributes) => ({ more: `<option><flag ${attributes}/></option>` });
const actuator = (element) => ({ more: `<actuator><${element} name="drive"/></actuator>` });
const sensor = (element, parts = {}) => ({
  ...parts,
  more: `<sensor><${element} name="probe"/></sensor>${parts.more ?? ""}`,
});
const fixed = (attributes) => ({
  more: `<tendon><fixed name="cord" ${attributes}><joint joint="hinge" coef="1"/></fixed></tendon>`,
});
const pair = (attributes) => ({
  more: `<contact><pair name="rub" geom1="floor" geom2="rod" ${attributes}/></contact>`,
});
const puck = (joints, z) => ({
  world: `<body pos="0 0 ${z}">${joints}<geom name="puck" size="0.05"/></body>`,
});

const MOTOR = actuator('motor joint="hinge"');
const EARLY = "a solver that stops early (the option";
const NONLINEAR = "springs and dampers that are not linear";

describe("a scene stays on MuJoCo, and says why", () => {
  test.each([
    ["the integrator implicit", option('integrator="implicit"')],
    ["the integrator discrete", option('integrator="discrete"')],
    ["the option noslip_iterations", option('noslip_iterations="2"')],
    ["the option actuatorgroupdisable", option('actuatorgroupdisable="1"')],
    ["switching the flag actuation off", flag('actuation="disable"')],
    ["the flag override", flag('override="enable"')],
    ["the flag diagexact", flag('diagexact="enable"')],
    [`${EARLY} iterations is under 10)`, option('iterations="4"')],
    [`${EARLY} iterations is under 20)`, option('iterations="10" cone="elliptic"')],
    [`${EARLY} iterations is under 50)`, option('iterations="20" solver="PGS"')],
    [`${EARLY} ls_iterations is under 8)`, option('ls_iterations="4"')],
    [`${EARLY} tolerance is over 1e-6)`, option('tolerance="1e-4"')],
    [`${EARLY} solver is not Newton)`, option('solver="CG"', { joint: 'frictionloss="1"' })],

    [`${NONLINEAR} (joint "hinge")`, { joint: 'stiffness="1 2"' }],
    [`${NONLINEAR} (joint "hinge")`, { joint: 'damping="1 0 2"' }],
    [`${NONLINEAR} (joint "hinge")`, { joint: 'stiffness="1" springyield="1"' }],
    [`${NONLINEAR} (tendon "cord")`, fixed('damping="1 2"')],
    [`${NONLINEAR} (actuator "drive")`, actuator('motor joint="hinge" damping="1 2"')],
    [
      'actuatorgravcomp within an actuatorfrcrange (joint "hinge")',
      { joint: 'actuatorgravcomp="true" actuatorfrcrange="-1 1"', ...MOTOR },
    ],
    [
      'actuatorgravcomp in a model with no actuators (joint "hinge")',
      { joint: 'actuatorgravcomp="true"' },
    ],
    ['a tendon\'s actuatorfrcrange (tendon "cord")', fixed('actuatorfrcrange="-1 1"')],
    [
      "spatial tendons (tendon 0)",
      { more: '<tendon><spatial><site site="post"/><site site="tip"/></spatial></tendon>' },
    ],
    [
      'flexes (flex "rope")',
      {
        world:
          '<flexcomp name="rope" dim="1" count="3 1 1" spacing="1 1 1"><edge equality="true"/></flexcomp>',
      },
    ],
    ['drag by fluidshape (geom "rod")', option('density="1"', { geom: 'fluidshape="ellipsoid"' })],

    ['jointinparent actuators (actuator "drive")', actuator('motor jointinparent="wrist"')],
    ['muscle actuators (actuator "drive")', actuator('muscle joint="hinge" lengthrange="0 1"')],
    ['adhesion actuators (actuator "drive")', actuator('adhesion body="arm" ctrlrange="0 1"')],
    ['refsites (actuator "drive")', actuator('position site="tip" refsite="post"')],
    ['position servos on ball joints (actuator "drive")', actuator('position joint="wrist"')],
    [
      'delays and histories (actuator "drive")',
      actuator('motor joint="hinge" delay="0.01" nsample="9"'),
    ],

    ['contacts with a mesh (geom "rod")', { geom: 'type="mesh" mesh="rock"', more: TETRAHEDRON }],
    [
      'contacts of cylinder and box (geom "rod" with body "world")',
      { geom: 'type="cylinder"', world: '<geom type="box" size="1 1 1" pos="5 0 0"/>' },
    ],
    ['surface velocity (geom "rod")', { geom: 'surfacevel="1 0 0 0 0 0"' }],
    ['adhesion (geom "rod")', { geom: 'adhesion="1"' }],
    ['solreffriction (pair "rub")', pair('solreffriction="0.1 1"')],
    [
      'friction near 0 with a condim above 1 (geom "floor" with geom "rod")',
      pair('friction="0 0"'),
    ],
    [
      'contacts as hard as this solimp and impratio make them (geom "floor" with geom "rod")',
      { ...pair('solimp="0.9999 0.9999"'), options: { impratio: 100 } },
    ],
    [
      'geoms that only just touch, whatever the joints do (geom "floor" with geom "puck")',
      puck('<joint type="slide" axis="1 0 0"/><joint/>', 0.05),
    ],
    [
      'geoms that overlap to their very middles, whatever the joints do (geom "hub" with geom "palm")',
      { world: '<geom name="hub" size="0.1" pos="0 0 1"/>' },
    ],

    ['reading magnetometer sensors (sensor "probe")', sensor('magnetometer site="tip"')],
    [
      'reading sensors on cameras (sensor "probe")',
      sensor('framepos objtype="camera" objname="eye"'),
    ],
    ['delays and histories (sensor "probe")', sensor('clock delay="0.01" nsample="9"')],
    [
      'reading touch sensors in a cylinder (sensor "probe")',
      sensor('touch site="pad"', { body: '<site name="pad" type="cylinder" size="1 1"/>' }),
    ],
    [
      'reading force sensors in a model with a connect or a weld (sensor "probe")',
      sensor('force site="tip"', { more: '<equality><weld body1="hand"/></equality>' }),
    ],
    [
      'reading the actuators\' force on a joint with actuatorgravcomp (sensor "probe")',
      sensor('jointactuatorfrc joint="hinge"', { joint: 'actuatorgravcomp="true"', ...MOTOR }),
    ],
    [
      'clearances of sphere and ellipsoid (geom "palm" with geom "rod")',
      { geom: 'type="ellipsoid"', observations: ["clearance('rod', 'palm')"] },
    ],
  ])("%s", async (reason, parts) => {
    expect(await reasonsOf(parts)).toEqual([reason]);
  });
});

describe("what makes no difference is no reason", () => {
  test.each([
    [
      "a limit on a solver with nothing to solve",
      { options: { iterations: 1 }, ...flag('contact="disable"') },
    ],
    [
      "a mesh that collides with nothing",
      { geom: 'type="mesh" mesh="rock" contype="0" conaffinity="0"', more: TETRAHEDRON },
    ],
    ["a sensor that nothing reads", sensor('magnetometer site="tip"', { observations: ["time"] })],
    ["geoms that only just touch at the start", puck("<freejoint/>", 0.05)],
    ["no friction in a round cone", { ...pair('friction="0 0"'), options: { cone: "elliptic" } }],
  ])("%s", async (_, parts) => {
    expect(await reasonsOf(parts)).toEqual([]);
  });
});
