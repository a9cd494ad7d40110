<?xml version="1.0"?>
<robot name="Three-joint arm">
  <material name="white"><color rgba="0.86 0.88 0.92 1"/></material>
  <material name="blue"><color rgba="0.23 0.44 0.88 1"/></material>

  <link name="base">
    <visual><origin xyz="0 0 0.04"/><geometry><cylinder radius="0.09" length="0.08"/></geometry><material name="blue"/></visual>
  </link>
  <link name="turret">
    <inertial><mass value="1"/><inertia ixx="0.002" iyy="0.002" izz="0.002" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><geometry><sphere radius="0.06"/></geometry><material name="blue"/></visual>
  </link>
  <link name="upper_arm">
    <inertial><origin xyz="0 0 0.2"/><mass value="1"/><inertia ixx="0.014" iyy="0.014" izz="0.001" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.2"/><geometry><cylinder radius="0.035" length="0.4"/></geometry><material name="white"/></visual>
  </link>
  <link name="forearm">
    <inertial><origin xyz="0 0 0.15"/><mass value="0.5"/><inertia ixx="0.004" iyy="0.004" izz="0.0002" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><geometry><sphere radius="0.045"/></geometry><material name="blue"/></visual>
    <visual><origin xyz="0 0 0.15"/><geometry><cylinder radius="0.025" length="0.3"/></geometry><material name="white"/></visual>
  </link>
  <link name="hand">
    <visual><geometry><sphere radius="0.03"/></geometry><material name="blue"/></visual>
  </link>

  <joint name="pan" type="revolute">
    <parent link="base"/><child link="turret"/><origin xyz="0 0 0.12"/><axis xyz="0 0 1"/>
    <limit lower="-3" upper="3" effort="30" velocity="3"/>
  </joint>
  <joint name="shoulder" type="revolute">
    <parent link="turret"/><child link="upper_arm"/><axis xyz="0 1 0"/>
    <limit lower="-1.5" upper="1.5" effort="30" velocity="3"/>
  </joint>
  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/><child link="forearm"/><origin xyz="0 0 0.4"/><axis xyz="0 1 0"/>
    <limit lower="-2.5" upper="2.5" effort="15" velocity="3"/>
  </joint>
  <joint name="wrist" type="fixed">
    <parent link="forearm"/><child link="hand"/><origin xyz="0 0 0.3"/>
  </joint>
</robot>
