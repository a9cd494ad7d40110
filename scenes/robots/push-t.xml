<mujoco model="Push T">
  <option timestep="0.02" integrator="implicitfast"/>

  <default>
    <geom friction="0.4" solref="0.04 1"/>
    <default class="stem"><geom type="box" pos="0 -0.03 0" size="0.02 0.06 0.015"/></default>
    <default class="bar"><geom type="box" pos="0 0.05 0" size="0.08 0.02 0.015"/></default>
    <default class="foot"><geom size="0.005" mass="0" contype="2" conaffinity="0" group="3"/></default>
  </default>

  <asset>
    <texture name="tiles" type="2d" builtin="checker" rgb1="0.22 0.28 0.42" rgb2="0.25 0.31 0.46" mark="edge" markrgb="0.45 0.62 0.85" width="128" height="128"/>
    <material name="table" texture="tiles" texrepeat="14 14" texuniform="true"/>
    <material name="blue" rgba="0.23 0.44 0.88 1"/>
    <material name="amber" rgba="0.95 0.66 0.23 1"/>
    <material name="green" rgba="0.45 0.85 0.6 0.6"/>
  </asset>

  <statistic center="0 0 0" extent="0.7"/>
  <visual><global azimuth="90" elevation="-55"/></visual>

  <worldbody>
    <geom name="table" type="plane" size="0.6 0.6 1" contype="0" conaffinity="2" material="table"/>
    <!-- The block's origin is near its centre of mass. -->
    <body name="block" pos="-0.12 0.04 0.015">
      <freejoint name="block"/>
      <geom class="stem" mass="0.09" material="amber"/>
      <geom class="bar" mass="0.12" material="amber"/>
      <!-- It slides on three feet, which cost far less to simulate than the boxes' eight corners. -->
      <geom class="foot" pos="0 -0.08 -0.01"/>
      <geom class="foot" pos="-0.07 0.06 -0.01"/>
      <geom class="foot" pos="0.07 0.06 -0.01"/>
    </body>
    <body name="finger" pos="0 -0.16 0.015">
      <joint name="x" type="slide" axis="1 0 0" range="-0.55 0.55"/>
      <joint name="y" type="slide" axis="0 1 0" range="-0.4 0.7"/>
      <geom type="sphere" size="0.013" mass="0.3" material="blue"/>
      <geom type="cylinder" fromto="0 0 0  0 0 0.09" size="0.013" mass="0" contype="0" conaffinity="0" material="blue"/>
    </body>
    <body name="goal" mocap="true" pos="0.08 0.02 0">
      <geom class="stem" size="0.02 0.06 0.001" contype="0" conaffinity="0" material="green"/>
      <geom class="bar" size="0.08 0.02 0.001" contype="0" conaffinity="0" material="green"/>
    </body>
  </worldbody>

  <actuator>
    <velocity name="x" joint="x" kv="20" ctrlrange="-0.4 0.4"/>
    <velocity name="y" joint="y" kv="20" ctrlrange="-0.4 0.4"/>
  </actuator>
</mujoco>
