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
    drift.cpp
    edits.cpp
    flow.cpp
    flow_kernel.cpp
    levelling.cpp
    rain.cpp
    reshape.cpp
    saving.cpp
    sky.cpp
    sources.cpp
    surface.cpp
    tiles.cpp
    tuning.cpp
    views.cpp
    water.cpp
    weather.cpp
  USES core voxel
  LIBRARIES ${HIGHWAY_LIBRARY})
