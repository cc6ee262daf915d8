corrie_module(world
  SOURCES
    checks.cpp
    command_reader.cpp
    condition.cpp
    entity_commands.cpp
    operand.cpp
    realm.cpp
    rehearsal.cpp
    schedule.cpp
    settings.cpp
    table.cpp
    world.cpp
    world_layers.cpp
  USES core voxel ecs flavour water)
