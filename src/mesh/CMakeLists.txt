find_package(glm REQUIRED)

corrie_module(mesh
  SOURCES
    block_mesher.cpp pose.cpp shapes.cpp smooth_mesher.cpp strata.cpp terrain_mesher.cpp
    water_mesher.cpp
  USES core voxel water)
target_link_libraries(corrie_mesh PUBLIC glm::glm)
