if(TARGET corrie_server)
  corrie_bench(server SOURCES suite.cpp USES server)
endif()
