corrie_test(server SOURCES mirror_test.cpp sessions_test.cpp USES server)
