corrie_test(world SOURCES commands_test.cpp world_test.cpp USES world)
