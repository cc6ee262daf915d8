cmake_minimum_required(VERSION 3.25)
project(thirst LANGUAGES CXX)

find_package(corrie 1 REQUIRED)

add_executable(thirst main.cpp)
target_link_libraries(thirst PRIVATE corrie::corrie)
