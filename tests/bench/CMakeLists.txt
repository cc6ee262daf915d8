corrie_test(bench SOURCES harness_test.cpp USES bench)
