corrie_test(water
  SOURCES cycle_test.cpp determinism_test.cpp edits_test.cpp liquid_test.cpp saving_test.cpp
  USES water
  LIBRARIES ${HIGHWAY_LIBRARY})

if(TARGET corrie_formats)
  corrie_test(landscapes SOURCES landscapes_test.cpp USES water formats)
endif()
