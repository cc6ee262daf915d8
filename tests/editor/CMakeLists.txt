corrie_test(editor SOURCES document_test.cpp files_test.cpp sight_test.cpp USES editor)

# test_window.py plays these two, which know only the public library.
add_executable(ditches EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/ditches/main.cpp)
add_executable(window_games EXCLUDE_FROM_ALL games.cpp)
foreach(game ditches window_games)
  corrie_flags(${game})
  target_link_libraries(${game} PRIVATE corrie::corrie)
endforeach()
