corrie_test(light SOURCES light_test.cpp USES light)
