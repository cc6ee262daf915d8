find_library(HIGHWAY_LIBRARY hwy REQUIRED)

corrie_module(physics
  SOURCES
    blocks.cpp
    box_axes.cpp
    broad_phase.cpp
    character.cpp
    contact_kernel.cpp
    contact_solver.cpp
    contacts.cpp
    convex.cpp
    distance.cpp
    hull.cpp
    islands.cpp
    joint_kernel.cpp
    joint_solver.cpp
    mechanism.cpp
    narrow_phase.cpp
    parting.cpp
    patch.cpp
    physics.cpp
    queries.cpp
    robot_solver.cpp
    saving.cpp
    shape.cpp
    solver.cpp
    step.cpp
    vehicle.cpp
    voxel_contacts.cpp
    voxel_solid.cpp
  USES core voxel
  LIBRARIES ${HIGHWAY_LIBRARY})

# As for the water: NEON rather than SVE, and the scalar kernels too.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  target_compile_definitions(corrie_physics PUBLIC HWY_COMPILE_ALL_ATTAINABLE
    "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
  # Highway's NEON functions ask for this, and GCC would make the implicit constructors that call
  # them without it. No code uses those instructions.
  set_source_files_properties(contact_kernel.cpp joint_kernel.cpp
    PROPERTIES COMPILE_OPTIONS -march=armv8-a+crypto)
endif()
