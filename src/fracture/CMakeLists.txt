corrie_module(fracture
  SOURCES
    block_bits.cpp
    chunk_tree.cpp
    connectivity.cpp
    cut_search.cpp
    forest.cpp
    loads.cpp
    search_saving.cpp
  USES voxel)
