corrie_module(server
  SOURCES
    # The world, and what changes it
    archivist.cpp batch.cpp clerk.cpp forks.cpp host.cpp pins.cpp players.cpp work.cpp worker.cpp
    # Sessions
    aim.cpp content.cpp encoder.cpp feed.cpp relay.cpp relay_sending.cpp roster.cpp session_door.cpp
    # HTTP
    api.cpp api_routes.cpp documents.cpp gate.cpp metrics.cpp parameters.cpp pictures.cpp reads.cpp
    # The whole
    configuration.cpp server.cpp
  USES core world store formats render net client
  LIBRARIES ${STB_LIBRARY})

# The two documents that it serves, as strings.
foreach(document ${CMAKE_CURRENT_SOURCE_DIR}/openapi.json ${PROJECT_SOURCE_DIR}/src/client/session.fbs)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${document})
  cmake_path(GET document FILENAME name)
  file(READ ${document} text)
  file(CONFIGURE OUTPUT built_in/${name}.inc CONTENT "R\"document(@text@)document\"\n" @ONLY)
endforeach()
target_include_directories(corrie_server SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/built_in)
