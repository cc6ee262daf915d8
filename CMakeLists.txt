cmake_minimum_required(VERSION 3.25)
project(corrie VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "An engine for living, destructible voxel worlds")

option(CORRIE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

include(cmake/targets.cmake)

# A folder may use only those before it.
add_subdirectory(src/core)
add_subdirectory(src/formats)

if(CORRIE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
