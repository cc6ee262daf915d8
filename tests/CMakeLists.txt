find_package(GTest REQUIRED)
include(GoogleTest)

# tests/NAME is built whenever the target corrie_NAME is.
file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  if(TARGET corrie_${folder})
    add_subdirectory(${folder})
  endif()
endforeach()
