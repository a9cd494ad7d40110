<mujoco model="Arm">
  <compiler angle="radian"/>
  <option timestep="0.02" integrator="implicitfast"/>

  <default>
    <joint axis="0 1 0" armature="0.05" damping="1"/>
    <geom type="capsule"/>
    <position kp="150" kv="25" forcerange="-40 40" inheritrange="1"/>
    <default class="cover"><geom type="cylinder" mass="0" contype="0" conaffinity="0" material="blue"/></default>
  </default>

  <asset>
    <texture name="tiles" type="2d" builtin="checker" rgb1="0.22 0.28 0.42" rgb2="0.25 0.31 0.46" mark="edge" markrgb="0.45 0.62 0.85" width="128" height="128"/>
    <material name="floor" texture="tiles" texrepeat="2.5 2.5" texuniform="true"/>
    <material name="white" rgba="0.86 0.88 0.92 1"/>
    <material name="blue" rgba="0.23 0.44 0.88 1"/>
    <material name="amber" rgba="0.95 0.66 0.23 1"/>
  </asset>

  <statistic center="0.25 0 0.35" extent="1.3"/>
  <visual><global azimuth="150" elevation="-13"/></visual>

  <worldbody>
    <geom name="floor" type="plane" size="0 0 1" material="floor"/>
    <geom name="post" fromto="0.47 0 0  0.47 0 0.9" size="0.05" material="amber"/>
    <geom class="cover" fromto="0 0 0  0 0 0.06" size="0.11"/>
    <body name="turret" pos="0 0 0.06" gravcomp="1">
      <joint name="base" axis="0 0 1" range="-2.6 2.6"/>
      <geom fromto="0 0 0.07  0 0 0.16" size="0.06" mass="2" material="white"/>
      <body name="upper_arm" pos="0 0 0.18" gravcomp="1">
        <joint name="shoulder" range="-1.2 1.7"/>
        <geom class="cover" fromto="0 -0.07 0  0 0.07 0" size="0.06"/>
        <geom fromto="0 0 0  0 0 0.36" size="0.042" mass="1.5" material="white"/>
        <body name="forearm" pos="0 0 0.36" gravcomp="1">
          <joint name="elbow" range="-0.3 2.5"/>
          <geom class="cover" fromto="0 -0.055 0  0 0.055 0" size="0.048"/>
          <geom fromto="0 0 0  0 0 0.3" size="0.034" mass="1" material="white"/>
          <body name="hand" pos="0 0 0.3" gravcomp="1">
            <joint name="wrist" range="-1.9 1.9"/>
            <geom class="cover" fromto="0 -0.042 0  0 0.042 0" size="0.038"/>
            <geom fromto="0 0 0  0 0 0.12" size="0.022" mass="0.4" material="white"/>
            <site name="tip" pos="0 0 0.135" size="0.018" material="blue"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>

  <actuator>
    <position name="base" joint="base"/>
    <position name="shoulder" joint="shoulder"/>
    <position name="elbow" joint="elbow"/>
    <position name="wrist" joint="wrist"/>
  </actuator>
</mujoco>
