corrie_test(fracture
  SOURCES connectivity_test.cpp loads_test.cpp pieces_test.cpp
  USES fracture)
