# A program outside Corrie's tree. It uses the installed library, or with -DCORRIE_GIT_URL=URL it
# fetches Corrie and builds that too.
cmake_minimum_required(VERSION 3.25)
project(first_world LANGUAGES CXX)

if(CORRIE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(corrie GIT_REPOSITORY ${CORRIE_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(corrie)
else()
  find_package(corrie 1 REQUIRED)
endif()

add_executable(first_world main.cpp)
target_link_libraries(first_world PRIVATE corrie::corrie)
