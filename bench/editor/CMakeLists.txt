if(TARGET corrie_editor)
  corrie_bench(editor SOURCES suite.cpp USES editor)
endif()
