corrie_module(spatial
  SOURCES cell_list.cpp filing.cpp index.cpp lattice.cpp occupancy.cpp space.cpp
  USES core ecs)
