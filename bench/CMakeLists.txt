add_library(corrie_bench STATIC measure.cpp row.cpp)
corrie_flags(corrie_bench)
target_include_directories(corrie_bench PUBLIC .)
target_link_libraries(corrie_bench PUBLIC corrie_core)

add_library(corrie_bench_main STATIC main.cpp)
corrie_flags(corrie_bench_main)
target_link_libraries(corrie_bench_main PUBLIC corrie_bench)

# bench/NAME is the suite that `./dev bench NAME` runs.
file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH suite)
  add_subdirectory(${suite})
endforeach()
