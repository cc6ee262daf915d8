if(TARGET corrie_formats)
  corrie_bench(meadow SOURCES suite.cpp USES formats)
endif()
