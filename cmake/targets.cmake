# The two kinds of target that a folder declares, and the flags that they share.

# Contraction would fuse a * b + c on some processors only, and so change the hash.
function(corrie_flags target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE
    -ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
endfunction()

# corrie_module(NAME SOURCES file... [USES folder...] [LIBRARIES target...])
function(corrie_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;LIBRARIES")
  list(TRANSFORM arg_USES PREPEND corrie_)
  add_library(corrie_${name} STATIC ${arg_SOURCES})
  corrie_flags(corrie_${name})
  target_include_directories(corrie_${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
  target_link_libraries(corrie_${name} PUBLIC ${arg_USES} PRIVATE ${arg_LIBRARIES})
endfunction()

# corrie_test(NAME SOURCES file... [USES folder...] [LIBRARIES target...])
function(corrie_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;LIBRARIES")
  list(TRANSFORM arg_USES PREPEND corrie_)
  add_executable(test_${name} ${arg_SOURCES})
  corrie_flags(test_${name})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(test_${name} PRIVATE
    CORRIE_SHARED_DATA="${PROJECT_SOURCE_DIR}/../shared/data")
  target_link_libraries(test_${name} PRIVATE ${arg_USES} ${arg_LIBRARIES} GTest::gmock_main)
  gtest_discover_tests(test_${name} DISCOVERY_MODE PRE_TEST)
endfunction()
