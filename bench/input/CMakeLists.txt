if(TARGET corrie_formats)
  corrie_bench(input SOURCES suite.cpp USES formats)
endif()
