<?xml version="1.0"?>
<!-- The quadruped of Walker. Each leg has a hip and a knee, which swing fore and aft. -->
<robot name="walker">
  <link name="body">
    <inertial>
      <mass value="5"/>
      <inertia ixx="0.026" iyy="0.14" izz="0.15" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><geometry><box size="0.56 0.22 0.12"/></geometry></collision>
  </link>

  <link name="front_left_thigh">
    <inertial>
      <origin xyz="0 0 -0.09"/><mass value="0.6"/>
      <inertia ixx="0.0018" iyy="0.0018" izz="0.00036" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0 0 -0.09"/><geometry><box size="0.06 0.06 0.18"/></geometry></collision>
  </link>
  <link name="front_left_shin">
    <inertial>
      <origin xyz="0 0 -0.09"/><mass value="0.4"/>
      <inertia ixx="0.0012" iyy="0.0012" izz="0.00017" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0 0 -0.09"/><geometry><box size="0.05 0.05 0.18"/></geometry></collision>
  </link>
  <joint name="front_left_hip" type="revolute">
    <parent link="body"/><child link="front_left_thigh"/><origin xyz="0.22 0.15 0"/><axis xyz="0 1 0"/>
    <limit lower="-0.9" upper="0.9" effort="8" velocity="20"/><dynamics damping="0.6"/>
  </joint>
  <joint name="front_left_knee" type="revolute">
    <parent link="front_left_thigh"/><child link="front_left_shin"/><origin xyz="0 0 -0.18"/><axis xyz="0 1 0"/>
    <limit lower="-1.4" upper="0.1" effort="8" velocity="20"/><dynamics damping="0.6"/>
  </joint>

  <link name="front_right_thigh">
    <inertial>
      <origin xyz="0 0 -0.09"/><mass value="0.6"/>
      <inertia ixx="0.0018" iyy="0.0018" izz="0.00036" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0 0 -0.09"/><geometry><box size="0.06 0.06 0.18"/></geometry></collision>
  </link>
  <link name="front_right_shin">
    <inertial>
      <origin xyz="0 0 -0.09"/><mass value="0.4"/>
      <inertia ixx="0.0012" iyy="0.0012" izz="0.00017" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0 0 -0.09"/><geometry><box size="0.05 0.05 0.18"/></geometry></collision>
  </link>
  <joint name="front_right_hip" type="revolute">
    <parent link="body"/><child link="front_right_thigh"/><origin xyz="0.22 -0.15 0"/><axis xyz="0 1 0"/>
    <limit lower="-0.9" upper="0.9" effort="8" velocity="20"/><dynamics damping="0.6"/>
  </joint>
  <joint name="front_right_knee" type="revolute">
    <parent link="front_right_thigh"/><child link="front_right_shin"/><origin xyz="0 0 -0.18"/><axis xyz="0 1 0"/>
    <limit lower="-1.4" upper="0.1" effort="8" velocity="20"/><dynamics damping="0.6"/>
  </joint>

  <link name="back_left_thigh">
    <inertial>
      <origin xyz="0 0 -0.09"/><mass value="0.6"/>
      <inertia ixx="0.0018" iyy="0.0018" izz="0.00036" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0 0 -0.09"/><geometry><box size="0.06 0.06 0.18"/></geometry></collision>
  </link>
  <link name="back_left_shin">
    <inertial>
      <origin xyz="0 0 -0.09"/><mass value="0.4"/>
      <inertia ixx="0.0012" iyy="0.0012" izz="0.00017" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0 0 -0.09"/><geometry><box size="0.05 0.05 0.18"/></geometry></collision>
  </link>
  <joint name="back_left_hip" type="revolute">
    <parent link="body"/><child link="back_left_thigh"/><origin xyz="-0.22 0.15 0"/><axis xyz="0 1 0"/>
    <limit lower="-0.9" upper="0.9" effort="8" velocity="20"/><dynamics damping="0.6"/>
  </joint>
  <joint name="back_left_knee" type="revolute">
    <parent link="back_left_thigh"/><child link="back_left_shin"/><origin xyz="0 0 -0.18"/><axis xyz="0 1 0"/>
    <limit lower="-1.4" upper="0.1" effort="8" velocity="20"/><dynamics damping="0.6"/>
  </joint>

  <link name="back_right_thigh">
    <inertial>
      <origin xyz="0 0 -0.09"/><mass value="0.6"/>
      <inertia ixx="0.0018" iyy="0.0018" izz="0.00036" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0 0 -0.09"/><geometry><box size="0.06 0.06 0.18"/></geometry></collision>
  </link>
  <link name="back_right_shin">
    <inertial>
      <origin xyz="0 0 -0.09"/><mass value="0.4"/>
      <inertia ixx="0.0012" iyy="0.0012" izz="0.00017" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0 0 -0.09"/><geometry><box size="0.05 0.05 0.18"/></geometry></collision>
  </link>
  <joint name="back_right_hip" type="revolute">
    <parent link="body"/><child link="back_right_thigh"/><origin xyz="-0.22 -0.15 0"/><axis xyz="0 1 0"/>
    <limit lower="-0.9" upper="0.9" effort="8" velocity="20"/><dynamics damping="0.6"/>
  </joint>
  <joint name="back_right_knee" type="revolute">
    <parent link="back_right_thigh"/><child link="back_right_shin"/><origin xyz="0 0 -0.18"/><axis xyz="0 1 0"/>
    <limit lower="-1.4" upper="0.1" effort="8" velocity="20"/><dynamics damping="0.6"/>
  </joint>
</robot>
