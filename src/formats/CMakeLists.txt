corrie_module(formats
  SOURCES
    output_file.cpp
  USES core)
