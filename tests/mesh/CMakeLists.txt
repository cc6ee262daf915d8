corrie_test(mesh SOURCES mesher_test.cpp USES mesh)
