corrie_test(life SOURCES life_test.cpp movement_test.cpp USES world)
