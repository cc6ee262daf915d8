corrie_test(flavour SOURCES flavours_test.cpp USES flavour)
