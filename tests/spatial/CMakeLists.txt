corrie_test(spatial SOURCES space_test.cpp USES world)
