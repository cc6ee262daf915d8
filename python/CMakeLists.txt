find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

# The loops that must be quick, which know nothing of Python.
add_library(corrie_python_loops STATIC native/columns.cpp native/pastures.cpp)
corrie_flags(corrie_python_loops)
corrie_batches(corrie_python_loops)
target_link_libraries(corrie_python_loops PUBLIC corrie_world)

nanobind_add_module(corrie_python NB_SUPPRESS_WARNINGS NB_DOMAIN corrie
  native/guarded.cpp native/module.cpp native/pictures.cpp native/reading.cpp native/systems.cpp
  native/values.cpp native/world.cpp)
corrie_flags(corrie_python)
corrie_batches(corrie_python)
target_compile_definitions(corrie_python PRIVATE CORRIE_VERSION="${PROJECT_VERSION}")
target_link_libraries(corrie_python PRIVATE corrie_python_loops corrie_render ${STB_LIBRARY})
target_link_options(corrie_python PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(corrie_python PROPERTIES OUTPUT_NAME _native)
set_target_properties(nanobind-static PROPERTIES EXPORT_COMPILE_COMMANDS OFF)  # not ours to lint

if(SKBUILD)
  install(TARGETS corrie_python LIBRARY DESTINATION corrie)
  install(TARGETS corrie_cli RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})
  install(FILES /usr/share/doc/fonts-lato/copyright DESTINATION ${SKBUILD_METADATA_DIR}/licenses
    RENAME copyright.lato OPTIONAL)
endif()
