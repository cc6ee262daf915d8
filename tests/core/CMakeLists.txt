corrie_test(core SOURCES core_test.cpp value_test.cpp USES core)
