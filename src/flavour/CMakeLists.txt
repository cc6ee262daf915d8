corrie_module(flavour
  SOURCES catalogue.cpp edit.cpp flavours.cpp migration.cpp parts.cpp spawn.cpp
  USES core ecs)
