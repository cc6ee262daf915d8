if(TARGET corrie_store)
  corrie_bench(realms SOURCES saving.cpp suite.cpp USES store world)
endif()
