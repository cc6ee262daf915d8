find_program(FLATC flatc REQUIRED)
find_path(FLATBUFFERS_INCLUDE_DIR flatbuffers/flatbuffers.h REQUIRED)

corrie_module(client
  SOURCES client.cpp land_keys.cpp messages.cpp mirror.cpp mirror_land.cpp planes.cpp runs.cpp
  USES core world formats net)

# Made while configuring, since clang-tidy reads it before anything is built.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS session.fbs)
# The schema's own namespace stands apart, so that Python made from it does not hide the package.
file(READ session.fbs schema)
string(REPLACE "namespace corrie_wire" "namespace corrie.wire" schema "${schema}")
file(WRITE ${generated}/draft/session.fbs "${schema}")
execute_process(COMMAND ${FLATC} --cpp --scoped-enums -o ${generated}/draft
  ${generated}/draft/session.fbs COMMAND_ERROR_IS_FATAL ANY)
file(COPY_FILE ${generated}/draft/session_generated.h ${generated}/session_generated.h ONLY_IF_DIFFERENT)
target_include_directories(corrie_client SYSTEM PUBLIC ${generated} ${FLATBUFFERS_INCLUDE_DIR})
