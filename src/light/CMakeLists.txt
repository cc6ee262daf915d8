corrie_module(light SOURCES light.cpp spread.cpp USES core voxel)
