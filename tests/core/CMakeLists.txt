corrie_test(core SOURCES core_test.cpp fields_test.cpp value_test.cpp from_value_test.cpp
  vectors_test.cpp USES core)
