corrie_test(ecs SOURCES entities_test.cpp model_test.cpp snapshot_test.cpp systems_test.cpp USES ecs)
