corrie_test(draw SOURCES effects_test.cpp light_test.cpp USES draw)
