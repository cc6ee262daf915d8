cmake_minimum_required(VERSION 3.25)
project(village LANGUAGES CXX)

find_package(corrie 1 REQUIRED)

add_executable(village autopilot.cpp founding.cpp main.cpp rules.cpp screen.cpp site.cpp)
target_link_libraries(village PRIVATE corrie::corrie)
target_compile_options(village PRIVATE -ffp-contract=off)  # one hash on every processor
configure_file(village.toml village.toml COPYONLY)         # it is looked for beside the program
