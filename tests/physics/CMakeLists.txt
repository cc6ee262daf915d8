corrie_test(physics
  SOURCES bodies_test.cpp determinism_test.cpp machines_test.cpp
  USES physics
  LIBRARIES ${HIGHWAY_LIBRARY})
