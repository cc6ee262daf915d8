find_path(JOLT_INCLUDE_DIR Jolt/Jolt.h HINTS ${PROJECT_SOURCE_DIR}/.cache/jolt/include)
find_library(JOLT_LIBRARY Jolt HINTS ${PROJECT_SOURCE_DIR}/.cache/jolt/lib)
find_package(Bullet QUIET)

corrie_bench(physics SOURCES suite.cpp scenes.cpp ours.cpp jolt.cpp bullet.cpp USES physics)
if(JOLT_INCLUDE_DIR AND JOLT_LIBRARY)
  target_link_libraries(bench_physics PRIVATE ${JOLT_LIBRARY})
  # As conda-forge's package was built.
  set_source_files_properties(jolt.cpp PROPERTIES
    COMPILE_DEFINITIONS
      "CORRIE_JOLT;NDEBUG;JPH_SHARED_LIBRARY;JPH_CROSS_PLATFORM_DETERMINISTIC;JPH_OBJECT_STREAM"
    COMPILE_OPTIONS "-isystem;${JOLT_INCLUDE_DIR};-mavx2;-mbmi;-mpopcnt;-mlzcnt;-mf16c")
endif()
if(BULLET_FOUND)
  target_include_directories(bench_physics SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
  target_link_libraries(bench_physics PRIVATE ${BULLET_LIBRARIES})
  set_source_files_properties(bullet.cpp PROPERTIES COMPILE_DEFINITIONS CORRIE_BULLET)
endif()
