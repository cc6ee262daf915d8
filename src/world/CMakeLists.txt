corrie_module(world
  SOURCES
    checks.cpp
    command_reader.cpp
    realm.cpp
    schedule.cpp
    settings.cpp
    world.cpp
    world_layers.cpp
  USES core voxel water)
