corrie_test(store SOURCES file_test.cpp USES store)
