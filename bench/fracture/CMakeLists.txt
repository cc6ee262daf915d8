if(TARGET corrie_store)
  corrie_bench(fracture
    SOURCES cuts.cpp pieces.cpp suite.cpp voxel_search.cpp walk.cpp
    USES fracture store)
endif()
