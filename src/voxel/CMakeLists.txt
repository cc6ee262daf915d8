# OpenVDB's own find module asks for all that its file formats and tools need. Corrie uses two node
# classes, for which the headers, TBB and the library itself are enough.
find_path(OPENVDB_INCLUDE_DIR openvdb/tree/InternalNode.h REQUIRED)
find_library(OPENVDB_LIBRARY openvdb REQUIRED)
find_package(TBB REQUIRED)

corrie_module(voxel
  SOURCES
    chunk.cpp
    grid.cpp
    grid_rewrite.cpp
    hills.cpp
    material_reader.cpp
    materials.cpp
    meadow.cpp
    model_keys.cpp
    models.cpp
    names.cpp
    saving.cpp
    stowage.cpp
    terrain.cpp
    terrain_columns.cpp
    terrain_heightfield.cpp
    terrain_layers.cpp
    terrain_residency.cpp
    terrain_runs.cpp
    valley.cpp
    vault.cpp
  USES core
  LIBRARIES ${OPENVDB_LIBRARY} TBB::tbb)
target_include_directories(corrie_voxel SYSTEM PRIVATE ${OPENVDB_INCLUDE_DIR})
