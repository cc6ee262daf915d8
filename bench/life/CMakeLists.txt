corrie_bench(life SOURCES suite.cpp USES world)
