corrie_bench(render SOURCES frames.cpp meshing.cpp USES render)
