cmake_minimum_required(VERSION 3.25)
project(ditches LANGUAGES CXX)

find_package(corrie 1 REQUIRED)

add_executable(ditches main.cpp)
target_link_libraries(ditches PRIVATE corrie::corrie)
