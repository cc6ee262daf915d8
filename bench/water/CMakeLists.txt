find_package(Imath REQUIRED)
find_package(TBB REQUIRED)

if(TARGET corrie_formats)
  corrie_bench(water
    SOURCES baseline.cpp suite.cpp
    USES water formats
    LIBRARIES ${OPENVDB_LIBRARY} ${HIGHWAY_LIBRARY} Imath::Imath TBB::tbb)
  target_include_directories(bench_water PRIVATE ${PROJECT_SOURCE_DIR}/tests)
endif()
