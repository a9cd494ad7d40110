<mujoco model="Quadruped">
  <compiler angle="radian"/>
  <option timestep="0.02" integrator="implicitfast"/>

  <!-- Only the trunk and the feet collide, and only with the floor. -->
  <default>
    <joint axis="0 1 0" armature="0.02" damping="0.5"/>
    <geom type="capsule" contype="0" conaffinity="0" solref="0.04 1"/>
    <position kp="80" kv="2" forcerange="-25 25" inheritrange="1"/>
    <default class="spread"><joint axis="1 0 0" range="-0.5 0.5"/></default>
    <default class="hip"><joint range="-0.1 1.7"/></default>
    <default class="knee"><joint range="-2.5 -0.7"/></default>
    <default class="motor"><geom type="cylinder" fromto="0 -0.03 0  0 0.03 0" size="0.042" mass="0.6" material="blue"/></default>
    <default class="thigh"><geom fromto="0 0 0  0 0 -0.2" size="0.022" mass="0.5" material="white"/></default>
    <default class="shin"><geom fromto="0 0 0  0 0 -0.2" size="0.013" mass="0.15" material="dark"/></default>
    <default class="foot"><geom type="sphere" pos="0 0 -0.2" size="0.022" mass="0.05" contype="1" material="amber"/></default>
  </default>

  <asset>
    <texture name="tiles" type="2d" builtin="checker" rgb1="0.22 0.28 0.42" rgb2="0.25 0.31 0.46" mark="edge" markrgb="0.45 0.62 0.85" width="128" height="128"/>
    <material name="floor" texture="tiles" texrepeat="3 3" texuniform="true"/>
    <material name="white" rgba="0.86 0.88 0.92 1"/>
    <material name="dark" rgba="0.42 0.46 0.53 1"/>
    <material name="blue" rgba="0.23 0.44 0.88 1"/>
    <material name="amber" rgba="0.95 0.66 0.23 1"/>
  </asset>

  <statistic center="0.9 0.3 0.2" extent="2.4"/>
  <visual><global azimuth="125" elevation="-12"/></visual>

  <worldbody>
    <geom name="floor" type="plane" size="0 0 1" conaffinity="1" material="floor"/>
    <body name="trunk" pos="0 0 0.43">
      <freejoint name="trunk"/>
      <geom name="trunk" type="box" size="0.23 0.08 0.045" mass="6" contype="1" material="white"/>
      <geom type="box" pos="0.245 0 0.012" size="0.02 0.055 0.025" mass="0" material="blue"/>
      <body name="front_left_thigh" pos="0.19 0.11 0">
        <joint name="front_left_spread" class="spread"/>
        <joint name="front_left_hip" class="hip"/>
        <geom class="motor"/>
        <geom class="thigh"/>
        <body name="front_left_shin" pos="0 0 -0.2">
          <joint name="front_left_knee" class="knee"/>
          <geom class="shin"/>
          <geom name="front_left" class="foot"/>
        </body>
      </body>
      <body name="front_right_thigh" pos="0.19 -0.11 0">
        <joint name="front_right_spread" class="spread"/>
        <joint name="front_right_hip" class="hip"/>
        <geom class="motor"/>
        <geom class="thigh"/>
        <body name="front_right_shin" pos="0 0 -0.2">
          <joint name="front_right_knee" class="knee"/>
          <geom class="shin"/>
          <geom name="front_right" class="foot"/>
        </body>
      </body>
      <body name="rear_left_thigh" pos="-0.19 0.11 0">
        <joint name="rear_left_spread" class="spread"/>
        <joint name="rear_left_hip" class="hip"/>
        <geom class="motor"/>
        <geom class="thigh"/>
        <body name="rear_left_shin" pos="0 0 -0.2">
          <joint name="rear_left_knee" class="knee"/>
          <geom class="shin"/>
          <geom name="rear_left" class="foot"/>
        </body>
      </body>
      <body name="rear_right_thigh" pos="-0.19 -0.11 0">
        <joint name="rear_right_spread" class="spread"/>
        <joint name="rear_right_hip" class="hip"/>
        <geom class="motor"/>
        <geom class="thigh"/>
        <body name="rear_right_shin" pos="0 0 -0.2">
          <joint name="rear_right_knee" class="knee"/>
          <geom class="shin"/>
          <geom name="rear_right" class="foot"/>
        </body>
      </body>
    </body>
  </worldbody>

  <actuator>
    <position name="front_left_spread" joint="front_left_spread"/>
    <position name="front_left_hip" joint="front_left_hip"/>
    <position name="front_left_knee" joint="front_left_knee"/>
    <position name="front_right_spread" joint="front_right_spread"/>
    <position name="front_right_hip" joint="front_right_hip"/>
    <position name="front_right_knee" joint="front_right_knee"/>
    <position name="rear_left_spread" joint="rear_left_spread"/>
    <position name="rear_left_hip" joint="rear_left_hip"/>
    <position name="rear_left_knee" joint="rear_left_knee"/>
    <position name="rear_right_spread" joint="rear_right_spread"/>
    <position name="rear_right_hip" joint="rear_right_hip"/>
    <position name="rear_right_knee" joint="rear_right_knee"/>
  </actuator>

  <keyframe>
    <key name="stand" qpos="0 0 0.3  1 0 0 0  0 0.8 -1.6  0 0.8 -1.6  0 0.8 -1.6  0 0.8 -1.6"/>
  </keyframe>
</mujoco>
