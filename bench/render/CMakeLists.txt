if(TARGET corrie_render)
  corrie_bench(render SOURCES frames.cpp meshing.cpp USES render)
endif()
