find_library(HIGHWAY_LIBRARY hwy REQUIRED)

corrie_module(water
  SOURCES
    accounts.cpp
    air_kernel.cpp
    air_shape.cpp
    bed.cpp
    bodies.cpp
    caves.cpp
    clouds.cpp
    current.cpp
    drift.cpp
    edits.cpp
    flow.cpp
    flow_kernel.cpp
    levelling.cpp
    overfill.cpp
    rain.cpp
    reshape.cpp
    saving.cpp
    sky.cpp
    sources.cpp
    stowing.cpp
    surface.cpp
    tiles.cpp
    touch.cpp
    tuning.cpp
    views.cpp
    water.cpp
    weather.cpp
  USES core voxel
  LIBRARIES ${HIGHWAY_LIBRARY})

# The kernels keep vectors in structs, which SVE's sizeless types forbid, so Arm uses NEON. As
# every Arm has that, Highway would leave out the scalar kernels, which tests compare it with.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  target_compile_definitions(corrie_water PUBLIC HWY_COMPILE_ALL_ATTAINABLE
    "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
endif()
