corrie_test(voxel
  SOURCES heightfield_test.cpp materials_test.cpp residency_test.cpp terrain_test.cpp valley_test.cpp
  USES voxel)
