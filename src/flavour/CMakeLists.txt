corrie_module(flavour
  SOURCES catalogue.cpp edit.cpp flavours.cpp parts.cpp spawn.cpp
  USES core ecs)
