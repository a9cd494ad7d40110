<mujoco model="Cart-pole">
  <option timestep="0.02">
    <flag contact="disable"/>
  </option>

  <asset>
    <texture name="tiles" type="2d" builtin="checker" rgb1="0.22 0.28 0.42" rgb2="0.25 0.31 0.46" mark="edge" markrgb="0.45 0.62 0.85" width="128" height="128"/>
    <material name="floor" texture="tiles" texrepeat="1 1" texuniform="true"/>
    <material name="steel" rgba="0.62 0.66 0.72 1"/>
    <material name="blue" rgba="0.23 0.44 0.88 1"/>
    <material name="amber" rgba="0.95 0.66 0.23 1"/>
  </asset>

  <statistic center="0 0 1" extent="3.4"/>
  <visual><global azimuth="100" elevation="-12"/></visual>

  <worldbody>
    <geom name="floor" type="plane" size="0 0 1" material="floor"/>
    <geom name="rail" type="capsule" fromto="-2 0 1  2 0 1" size="0.02" material="steel"/>
    <geom type="capsule" fromto="-2 0 0  -2 0 1" size="0.02" material="steel"/>
    <geom type="capsule" fromto="2 0 0  2 0 1" size="0.02" material="steel"/>
    <body name="cart" pos="0 0 1">
      <joint name="slider" type="slide" axis="1 0 0" range="-1.8 1.8" damping="0.05"/>
      <geom type="box" size="0.18 0.08 0.07" mass="1" material="blue"/>
      <!-- Upright at the angle 0. -->
      <body name="pole" pos="0 -0.11 0">
        <joint name="hinge" axis="0 1 0" damping="0.001"/>
        <geom type="capsule" fromto="0 0 0  0 0 0.8" size="0.025" mass="0.1" material="amber"/>
        <site name="tip" pos="0 0 0.8" size="0.04" material="amber"/>
      </body>
    </body>
  </worldbody>

  <actuator>
    <motor name="push" joint="slider" gear="10" ctrlrange="-1 1"/>
  </actuator>
</mujoco>
