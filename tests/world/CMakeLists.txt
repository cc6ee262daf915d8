corrie_test(world
  SOURCES bodies_test.cpp collapse_test.cpp pieces_test.cpp
    commands_test.cpp history_test.cpp policy_test.cpp population_test.cpp realms_test.cpp
    observing_test.cpp streaming_test.cpp world_test.cpp
  USES world)

if(TARGET corrie_store)
  corrie_test(soak SOURCES soak_test.cpp USES store)
endif()
