corrie_module(fracture
  SOURCES
    block_bits.cpp
    buffeting.cpp
    chunk_tree.cpp
    connectivity.cpp
    cut_search.cpp
    forest.cpp
    loads.cpp
    piece_grid.cpp
    piece_shape.cpp
    search_saving.cpp
    settling.cpp
  USES voxel water physics)
