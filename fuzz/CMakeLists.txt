# Any compiler can build the objects, so that they are linted. The program needs Clang's libFuzzer.
add_library(corrie_fuzz_objects OBJECT
  documents.cpp files.cpp main.cpp mutation.cpp network.cpp saves.cpp seeds.cpp)
corrie_flags(corrie_fuzz_objects)
corrie_batches(corrie_fuzz_objects)
corrie_shared_data(corrie_fuzz_objects)
target_compile_definitions(corrie_fuzz_objects PRIVATE CORRIE_CHECKOUT="${PROJECT_SOURCE_DIR}")
target_link_libraries(corrie_fuzz_objects PUBLIC corrie_server)

if(CORRIE_FUZZ)
  add_executable(corrie_fuzz)
  target_link_libraries(corrie_fuzz PRIVATE corrie_fuzz_objects)
  target_link_options(corrie_fuzz PRIVATE -fsanitize=fuzzer)
endif()
