corrie_bench(realms SOURCES suite.cpp USES world)
