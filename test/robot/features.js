/** A small model for each feature of the compiled engine. `{a|b}` is a with the feature and b without; `{a}` has no b. */
import { mjcf } from "./models.js";

export const variantOf = (text, hasFeature) =>
  text.replace(/\{([^|}]*)\|?([^}]*)\}/g, (_, present, absent) => (hasFeature ? present : absent));

const options = ({ option = "", flag = "" }) =>
  `<compiler angle="radian"/><option timestep="0.004" ${option}><flag ${flag}/></option>`;

const ROD = 'type="capsule" fromto="0 0 0 0.3 0.05 -0.1" size="0.04" contype="0" conaffinity="0"';
const WEIGHT = '<body pos="0.2 0.1 0"><geom size="0.1" contype="0" conaffinity="0"/></body>';
const FAST = 'integrator="implicitfast"';

/** A hinge `a` that carries a slide `b` and a hinge `c` on a ball `d`; and a hinge `e` in a tree of its own. */
function arm(parts) {
  const { a = "", b = "", c = "", d = "", body = "", first = "", world = "", more = "" } = parts;
  return mjcf(
    `<body name="upper" pos="0 0 1" euler="0.2 0.1 0.4">
      ${first}<joint name="a" axis="0 1 0.2" ${a}/><geom ${ROD}/>
      <body name="fore" pos="0.3 0 0" ${body}>
        <joint name="b" type="slide" axis="1 0.3 0" ${b}/><geom ${ROD}/>
        <site name="elbow" pos="0.1 0.1 0" euler="0.3 0.5 0"/>
        <body name="hand" pos="0.3 0 0">
          <joint name="c" axis="1 0 1" ${c}/><geom ${ROD}/>
          <body name="finger" pos="0.2 0 0">
            <joint name="d" type="ball" ${d}/><geom ${ROD}/>${WEIGHT}
          </body>
        </body>
      </body>
    </body>
    <body name="other" pos="0.4 0.2 1">
      <joint name="e" axis="1 1 0"/><geom ${ROD}/><site name="peg" pos="0.03 -0.05 0.05" euler="0.4 0.5 0.3"/>
    </body>${world}`,
    options(parts) + more,
  );
}

const driven = (actuator, parts) => arm({ ...parts, more: `<actuator>${actuator}</actuator>` });
const general = (attributes, parts) => driven(`<general joint="a" ${attributes}/>`, parts);
const TENDONS = (attributes = "") => `<tendon>
  <fixed name="t" ${attributes}><joint joint="a" coef="0.5"/><joint joint="c" coef="-1"/><joint joint="e" coef="0.3"/></fixed>
  <fixed name="u"><joint joint="b" coef="2"/></fixed>
</tendon>`;
const tendon = (attributes, parts) =>
  arm({ ...parts, more: TENDONS(attributes) + (parts?.more ?? "") });
const equality = (element, parts) =>
  tendon("", { ...parts, more: `<equality>${element}</equality>` });

const SIZES = {
  plane: "0 0 1",
  sphere: "0.15",
  capsule: "0.12 0.2",
  ellipsoid: "0.15 0.2 0.12",
  cylinder: "0.15 0.12",
  box: "0.2 0.15 0.12",
};

/** A free `shape` that starts pressed into a tilted `base`. */
function drop(parts) {
  const { base = "plane", shape = "box", under = "", over = "", joint = "", more = "" } = parts;
  return mjcf(
    `<body name="base" ${parts.body ?? ""} pos="0 0 ${base === "plane" ? 0 : -0.12}" euler="0.1 0.2 0">
      <geom name="under" type="${base}" size="${SIZES[base]}" ${under}/>
    </body>
    <body name="load" pos="0.02 0.01 0.115" euler="0.1 0.1 0.5">
      <joint name="free" type="free" ${joint}/><geom name="over" type="${shape}" size="${SIZES[shape]}" ${over}/>
      ${parts.welded ?? ""}
    </body>`,
    options(parts) + more,
  );
}

const flying = (parts) => drop({ ...parts, under: 'contype="0" conaffinity="0"' });
const pair = (attributes) => `<contact><pair geom1="under" geom2="over" ${attributes}/></contact>`;
const SOFT = 'solref="0.05 0.6" solimp="0.5 0.8 0.02" friction="0.3 0.1 0.05"';
const LIMITED = 'range="-0.02 0.03"';

/** A forearm that overlaps its upper arm. */
const elbow = (flag) =>
  mjcf(
    `<body><joint axis="0 1 0"/><geom size="0.1" pos="0.1 0 0"/>
      <body pos="0.2 0 0.2"><joint axis="0 1 0"/><geom size="0.1" pos="0.05 0 -0.2"/></body>
    </body>`,
    options({ flag }),
  );

const cases = (names, make) => Object.fromEntries(names.map(make));

const COLLIDERS =
  `plane sphere, plane capsule, plane ellipsoid, plane cylinder, plane box, sphere sphere,
  sphere capsule, sphere cylinder, sphere box, capsule capsule, capsule box, box box`.split(/,\s+/);

export const FEATURES = {
  "a slide above the hinges": arm({ first: '<joint type="{slide|hinge}" axis="1 0 0.3"/>' }),
  "two hinges in one body": arm({ first: '<joint axis="{1 0 0|0 0 1}" pos="0 0.1 0.1"/>' }),
  "a hinge's ref": arm({ a: '{ref="0.7"}' }),
  "a slide's ref": arm({ b: '{ref="0.2"}' }),
  "a hinge's pos": arm({ c: '{pos="0.1 0.1 0"}' }),
  "a ball's pos": arm({ d: '{pos="0.1 0 0.1"}' }),
  "a body's quat": arm({ body: '{euler="0.5 0.2 1"}' }),
  "a welded body": flying({ welded: `{${WEIGHT}}` }),
  "the direction of gravity": arm({ option: '{gravity="1 2 -3"}' }),
  gravcomp: arm({ body: '{gravcomp="0.7"}' }),
  armature: arm({ a: '{armature="0.3"}', d: '{armature="0.01"}' }),
  "a free joint's armature and damping": flying({ joint: '{armature="0.1" damping="1"}' }),
  damping: arm({ c: '{damping="2"}', d: '{damping="0.1"}' }),
  "a hinge's spring": arm({ a: 'ref="0.1" {stiffness="20" springref="0.5"}' }),
  "a ball's spring": arm({ d: '{stiffness="3"}' }),
  "a free joint's spring": flying({ joint: '{stiffness="30"}' }),
  "dry friction": arm({ a: '{frictionloss="9"}', b: 'frictionloss="1"', d: 'frictionloss="0.2"' }),
  solreffriction: arm({
    a: 'frictionloss="4000" {solreffriction="0.1 1" solimpfriction="0.5 0.7 1"}',
  }),
  "a hinge's limits": arm({ c: `{${LIMITED}}` }),
  "a slide's limits": arm({ b: `{${LIMITED}}` }),
  "a ball's limit": arm({ d: '{range="0 0.01"}' }),
  "a limit's margin": arm({ a: `${LIMITED} {margin="0.04"}`, d: 'range="0 0.1" margin="0.05"' }),
  solreflimit: arm({ a: `${LIMITED} {solreflimit="-900 -20" solimplimit="0 0.99 0.05"}` }),

  "a motor": driven('<motor joint="a" gear="{9|0}"/><motor joint="b" gear="5"/>'),
  "a motor on a ball": driven('<motor joint="d" gear="{1 0.5 -2|1 0 0}"/>'),
  "a motor on a free joint": flying({
    more: '<actuator><motor joint="free" gear="{9 5 7 1 2 3|0}"/></actuator>',
  }),
  "a motor on a site": driven(
    '<general site="elbow" gear="{9 5 7 1 2 3|9}" biastype="affine" biasprm="0 1 -0.1"/>',
    { option: FAST },
  ),
  "a position servo": driven('<position joint="a" gear="2" kp="{30|1}" kv="2"/>'),
  "a velocity servo": driven('<velocity joint="d" gear="0 1 1" kv="{0.5|0}"/>'),
  "a damper": driven('<damper joint="a" kv="{20|0}" ctrlrange="0 1"/>', { option: FAST }),
  "an affine gain": general('gaintype="affine" gainprm="5 {30 -4}"'),
  "an affine bias": general('{biastype="affine"} biasprm="3 -20 -2"'),
  forcerange: driven('<position joint="a" kp="30" kv="9" {forcerange="-9 5"}/>', { option: FAST }),
  actuatorfrcrange: driven('<position joint="a" kp="30" kv="9"/><motor joint="a" gear="4"/>', {
    a: '{actuatorfrcrange="-9 5"}',
    option: FAST,
  }),
  "an integrator": general('gainprm="90" dyntype="{integrator|filter}" dynprm="0.01"'),
  "a filter": general('gainprm="9" dyntype="filter" dynprm="{0.02|1}"'),
  "an exact filter": general('gainprm="9" dyntype="filter{exact}" dynprm="0.005" actearly="true"'),
  actuatorgravcomp: general("", { a: 'actuatorgravcomp="true"', body: '{gravcomp="0.7"}' }),
  actearly: general('gainprm="9" dyntype="filter" dynprm="0.02" {actearly="true"}'),
  actrange: general('gainprm="900" dyntype="integrator" actearly="true" {actrange="-0.004 0.005"}'),
  "an actuator's damping": general('gear="2" {damping="3"}'),
  "an actuator's armature": general('gear="2" {armature="0.3"}'),

  "a tendon's spring": tendon('{stiffness="30"}'),
  "a tendon's slack": tendon('stiffness="90" {springlength="-0.05 0.02"}'),
  "a tendon's damping": tendon('{damping="2"}'),
  "a tendon's armature": tendon('{armature="0.1"}'),
  "a tendon's dry friction": tendon('{frictionloss="1"}'),
  "a tendon's limits": tendon(`{${LIMITED}} margin="0.01" solreflimit="0.03 0.7"`),
  "a tendon's actuator": tendon("", {
    more: '<actuator><position tendon="t" gear="2" kp="{9|1}" kv="1" damping="0.2" armature="0.01"/></actuator>',
    option: FAST,
  }),

  "a locked joint": equality('{<joint joint1="a" polycoef="0.1" solimp="0.5 0.9 0.3"/>}', {
    a: 'ref="0.3"',
  }),
  "coupled joints": equality('<joint joint1="e" joint2="a" polycoef="0.01 -1 {2 3 4}"/>', {
    a: 'ref="0.3"',
  }),
  "coupled tendons": equality('{<tendon tendon1="t" tendon2="u" polycoef="0 2 1"/>}', {
    b: 'ref="0.3"',
  }),
  "an inactive equality": equality('<joint joint1="a" {active="false"}/>'),
  "connected bodies": equality(
    '{<connect body1="finger" body2="upper" anchor="0.1 0.1 0" solimp="0.5 0.9 0.1"/>}',
  ),
  "connected sites": equality('{<connect site1="elbow" site2="peg" solimp="0.5 0.9 0.3"/>}'),
  "welded bodies": equality(
    '<weld body1="finger" body2="other" anchor="0.1 0 0" solimp="0.2 0.6 0.3" {torquescale="0.3"}/>',
  ),
  "welded sites": equality('{<weld site1="elbow" site2="peg" solimp="0.1 0.3 1" solref="0.1 1"/>}'),
  "a weld to a mocap body": flying({
    body: 'mocap="true"',
    more: '<equality>{<weld body1="base" body2="load" relpose="0 0 0.2 1 0.2 0 0"/>}</equality>',
  }),

  density: arm({ option: '{density="900"}' }),
  viscosity: arm({ option: '{viscosity="2"}' }),
  wind: flying({ option: 'density="90" viscosity="1" {wind="3 1 2"}' }),

  ...cases(COLLIDERS, (name) => {
    const [base, shape] = name.split(" ");
    return [
      `${base} against ${shape}`,
      drop({ base, shape, over: 'conaffinity="0" contype="{1|2}"' }),
    ];
  }),
  ...cases(
    ["pyramidal", "elliptic"].flatMap((cone) =>
      [
        [1, 3],
        [3, 1],
        [4, 3],
        [6, 4],
      ].map((dims) => [cone, ...dims]),
    ),
    ([cone, condim, other]) => [
      `condim ${condim}, ${cone}`,
      drop({
        ...{ shape: "capsule", option: `cone="${cone}"`, under: 'condim="1"' },
        over: `condim="{${condim}|${other}}" friction="1.2 0.1 0.05"`,
      }),
    ],
  ),
  "the elliptic cone": drop({ option: '{cone="elliptic"}' }),
  "impratio, pyramidal": drop({ option: '{impratio="10"}' }),
  "impratio, elliptic": drop({ option: 'cone="elliptic" {impratio="10"}' }),
  "a mocap body": drop({ base: "box", body: 'mocap="true"', under: '{pos="0 0 0.01"}' }),
  "an exclude": drop({ more: '{<contact><exclude body1="load" body2="base"/></contact>}' }),
  "a pair that the filters bar": flying({ more: `{${pair("")}}` }),
  "the same pair twice": drop({ more: `${pair("")}{${pair("")}}` }),
  "a pair's own parameters": drop({
    more: `{${pair('condim="6" friction="0.3 0.9 0.1 0.02 0.05" solref="0.03 0.5" margin="0.01"')}}`,
    option: 'cone="elliptic"',
  }),
  "friction that depends on the direction": drop({ more: pair('friction="0.3 {0.9|0.3}"') }),
  "mixed parameters": drop({ over: `{${SOFT}}` }),
  priority: drop({ over: `${SOFT} {priority="1"}` }),
  "solmix in series": drop({ over: SOFT, option: '{solmix="series"}' }),
  "solmix in series, with a direct solref": drop({
    over: 'solref="-900 -20"',
    option: '{solmix="series"}',
  }),
  ...cases(["min", "geometric"], (mix) => [
    `fricmix ${mix}`,
    drop({ over: SOFT, option: `{fricmix="${mix}"}` }),
  ]),
  "a direct solref": drop({ over: '{solref="-900 -20"}' }),
  "a solref that is half direct": drop({ over: 'solref="{0.02|-900} -20"' }),
  "solimp's midpoint and power": drop({ over: 'priority="1" solimp="0.2 0.9 0.05 {0.3 3.5}"' }),
  "a solimp of no width": drop({ over: 'priority="1" solimp="0.2 0.9 {0|0.05}"' }),
  margins: drop({ under: 'margin="0.01" gap="0.02"', over: '{margin="0.02"}' }),

  "the flag filterparent": elbow('{filterparent="disable"}'),
  "the flag contact": drop({ flag: '{contact="disable"}' }),
  "the flag refsafe": drop({ over: 'priority="1" solref="0.006 1"', flag: '{refsafe="disable"}' }),
  ...cases(
    ["constraint", "equality", "frictionloss", "limit", "spring", "damper", "gravity", "eulerdamp"],
    (flag) => [
      `the flag ${flag}`,
      equality('<joint joint1="e" joint2="c"/>', {
        ...{ a: LIMITED, b: 'frictionloss="1" stiffness="90"', d: 'damping="0.5"' },
        ...{ body: 'gravcomp="0.5"', option: 'viscosity="1"', flag: `{${flag}="disable"}` },
      }),
    ],
  ),
  "the flags spring and damper together": arm({
    ...{ body: 'gravcomp="0.5"', option: 'viscosity="1"' },
    flag: 'spring="disable" {damper="disable"}',
  }),

  RK4: general('gainprm="9" dyntype="filterexact" dynprm="0.02" actrange="-0.3 0.3"', {
    ...{ c: LIMITED, option: '{integrator="RK4"}' },
  }),
  "RK4 with contacts": drop({ over: 'solref="0.01 1"', option: '{integrator="RK4"}' }),
  "implicitfast for servos": driven('<position joint="c" kp="9" kv="2"/>', { option: `{${FAST}}` }),
  "implicitfast for tendons": tendon('damping="3"', { option: `{${FAST}}` }),
  "implicitfast for drag": arm({ option: `density="3000" viscosity="9" {${FAST}}` }),
  "implicitfast for a spinning body": flying({
    welded: WEIGHT,
    option: `gravity="0 0 0" {${FAST}}`,
  }),
};
