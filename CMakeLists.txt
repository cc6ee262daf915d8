cmake_minimum_required(VERSION 3.25)
project(corrie VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "An engine for living, destructible voxel worlds")

option(CORRIE_FORMATS "Build the file formats, and not the simulation alone" ON)
option(CORRIE_PROGRAM "Build the corrie program, which needs the formats" ${PROJECT_IS_TOP_LEVEL})
option(CORRIE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(CORRIE_BENCH "Offer the benchmarks as targets" ${PROJECT_IS_TOP_LEVEL})
option(CORRIE_INSTALL "Offer install rules and a Debian package" ${PROJECT_IS_TOP_LEVEL})
option(CORRIE_BATCHES "Compile several files of a folder at once" ON)
set(CORRIE_TEST_PATTERN "" CACHE STRING "Build only what tests with this in their name need")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(cmake/targets.cmake)

# A folder may use only those before it. These are the simulation, which knows nothing of files.
add_subdirectory(src/core)
add_subdirectory(src/voxel)
add_subdirectory(src/water)
add_subdirectory(src/light)
add_subdirectory(src/ecs)
add_subdirectory(src/flavour)
add_subdirectory(src/spatial)
add_subdirectory(src/physics)
add_subdirectory(src/life)
add_subdirectory(src/fracture)
add_subdirectory(src/world)

if(CORRIE_FORMATS)
  add_subdirectory(src/store)
  add_subdirectory(src/formats)
endif()

include(cmake/library.cmake)

if(CORRIE_FORMATS AND CORRIE_PROGRAM)
  add_subdirectory(apps/cli)
endif()

if(CORRIE_BENCH)
  add_subdirectory(bench)
endif()
if(CORRIE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(CORRIE_INSTALL)
  include(cmake/install.cmake)
endif()
