corrie_test(render SOURCES entities_test.cpp land_test.cpp USES render)
