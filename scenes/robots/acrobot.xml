<mujoco model="Acrobot">
  <!-- Euler's method would add more energy than the motor does. -->
  <option timestep="0.02" integrator="RK4">
    <flag contact="disable"/>
  </option>

  <!-- Each link is 1 m long and weighs 1 kg. Both are upright at the angle 0. -->
  <default>
    <joint axis="0 1 0" damping="0.05"/>
    <geom type="capsule" size="0.02" material="steel"/>
    <default class="link"><geom fromto="0 0 0  0 0 1" size="0.05" mass="1"/></default>
    <default class="hub"><geom type="cylinder" mass="0"/></default>
  </default>

  <asset>
    <texture name="tiles" type="2d" builtin="checker" rgb1="0.22 0.28 0.42" rgb2="0.25 0.31 0.46" mark="edge" markrgb="0.45 0.62 0.85" width="128" height="128"/>
    <material name="floor" texture="tiles" texrepeat="1 1" texuniform="true"/>
    <material name="steel" rgba="0.62 0.66 0.72 1"/>
    <material name="white" rgba="0.86 0.88 0.92 1"/>
    <material name="blue" rgba="0.23 0.44 0.88 1"/>
    <material name="amber" rgba="0.95 0.66 0.23 1"/>
    <material name="green" rgba="0.45 0.85 0.6 0.4"/>
  </asset>

  <statistic center="0 0 2.2" extent="5"/>
  <visual><global azimuth="105" elevation="-10"/></visual>

  <worldbody>
    <geom name="floor" type="plane" size="0 0 1" material="floor"/>
    <geom fromto="-0.8 0.3 0  0 0.3 2.25" size="0.03"/>
    <geom fromto="0.8 0.3 0  0 0.3 2.25" size="0.03"/>
    <geom fromto="0 1.3 0  0 0.3 2.25" size="0.03"/>
    <geom name="axle" class="hub" fromto="0 -0.08 2.25  0 0.36 2.25" size="0.04"/>
    <site name="target" pos="0 -0.12 4.25" size="0.15" material="green"/>
    <body name="upper_link" pos="0 0 2.25">
      <joint name="shoulder"/>
      <geom class="hub" fromto="0 -0.06 0  0 0.06 0" size="0.085" material="white"/>
      <geom class="link" material="white"/>
      <body name="lower_link" pos="0 -0.12 1">
        <joint name="elbow"/>
        <geom name="motor" class="hub" fromto="0 -0.07 0  0 0.19 0" size="0.095" material="blue"/>
        <geom class="link" material="amber"/>
        <site name="tip" pos="0 0 1" size="0.07" material="amber"/>
      </body>
    </body>
  </worldbody>

  <!-- 2 N·m: to hold the lower link level would take 4.9. -->
  <actuator>
    <motor name="elbow" joint="elbow" gear="2" ctrlrange="-1 1"/>
  </actuator>
</mujoco>
