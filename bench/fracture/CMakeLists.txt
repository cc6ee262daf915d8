corrie_bench(fracture
  SOURCES cuts.cpp suite.cpp voxel_search.cpp
  USES fracture)
