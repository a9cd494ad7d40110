/** Small models for the tests of robots. Pinned hashes depend on `HOPPER`, so it stays as it is. */

export const mjcf = (world, more = "") => `<mujoco><worldbody>${world}</worldbody>${more}</mujoco>`;

export const ENGINES = ["mujoco", "compiled"];

export const FLOOR = '<geom name="floor" type="plane" size="0 0 1"/>';

/** A bob of 2 kg that hangs 1 m below a hinge, which is 2 m up. */
export const PENDULUM = mjcf(
  `<body name="arm" pos="0 0 2">
    <joint name="hinge" axis="0 1 0"/>
    <inertial pos="0 0 -1" mass="2" diaginertia="1e-9 1e-9 1e-9"/>
    <site name="tip" pos="0 0 -1"/>
  </body>`,
  `<option timestep="0.01"/>
  <actuator><motor name="torque" joint="hinge" gear="5" ctrlrange="-2 2"/></actuator>
  <sensor><jointvel name="speed" joint="hinge"/></sensor>
  <keyframe><key name="level" qpos="1.5707963267948966"/></keyframe>`,
);

/** A ball of 3 kg at rest on the floor, and a wall whose face is 0.8 m from it. */
export const BALL = mjcf(
  `${FLOOR}
  <geom name="wall" type="box" pos="1 0 0.5" size="0.1 1 0.5"/>
  <body name="ball" pos="0 0 0.1">
    <freejoint/><geom size="0.1" mass="3"/><site name="skin" size="0.11"/>
  </body>`,
  '<sensor><touch name="load" site="skin"/></sensor>',
);

/** Most of what a state can hold: contacts, limits, a ball joint, a filter, a tendon and a mocap body. */
export const HOPPER = mjcf(
  `${FLOOR}
  <body name="paddle" mocap="true" pos="0.35 0 0.1"><geom type="box" size="0.05 0.5 0.1"/></body>
  <body name="trunk" pos="0 0 0.5">
    <freejoint/>
    <geom type="box" size="0.15 0.1 0.05"/>
    <site name="imu"/>
    <body name="thigh">
      <joint name="hip" type="ball" damping="1" armature="0.01"/>
      <geom type="capsule" fromto="0 0 0  0 0 -0.22" size="0.03"/>
      <body name="shin" pos="0 0 -0.22">
        <joint name="knee" axis="0 1 0" range="-80 80" damping="0.5" frictionloss="0.05"/>
        <geom name="foot" type="capsule" fromto="0 0 0  0 0 -0.25" size="0.03"/>
        <site name="toe" pos="0 0 -0.25" size="0.04"/>
      </body>
    </body>
  </body>`,
  `<option timestep="0.005"/>
  <tendon><spatial name="cord" stiffness="20"><site site="imu"/><site site="toe"/></spatial></tendon>
  <actuator>
    <motor name="swing" joint="hip" gear="0 4 0" ctrlrange="-1 1"/>
    <position name="knee" joint="knee" kp="15" timeconst="0.03" ctrlrange="-1.2 1.2"/>
    <motor name="pull" tendon="cord" gear="10" ctrlrange="-1 1"/>
  </actuator>
  <sensor><touch name="toe" site="toe"/><accelerometer name="imu" site="imu"/></sensor>`,
);

/** A task that reads something of each stage of MuJoCo's pipeline. */
export const hopping = {
  kind: "robot",
  xml: HOPPER,
  substeps: 2,
  start_jitter: [{ position: 0.2, velocity: 0.5 }],
  measures: [{ name: "airborne", value: "total(!touching('subtree:trunk'))" }],
  rewards: {
    high: { value: "position('trunk').z * cos(qpos('knee'))" },
    fast: { value: "com('trunk').x", per: "change" },
    soft: { value: "smooth_abs(sensor('toe') + norm(force), 1)", weight: -0.01 },
    air: { measure: "airborne", per: "change" },
  },
};

/** The same with a fixed tendon, which the compiled engine covers, and a round cone of friction. */
export const compiledHopping = {
  ...hopping,
  engine: "compiled",
  xml: HOPPER.replace(
    /<spatial.*<\/spatial>/,
    '<fixed name="cord" stiffness="2"><joint joint="knee" coef="0.2"/></fixed>',
  ),
  options: { cone: "elliptic" },
};
