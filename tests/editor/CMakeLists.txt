corrie_test(editor SOURCES document_test.cpp files_test.cpp sight_test.cpp USES editor)

# For test_window.py, which plays it.
add_executable(ditches EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/ditches/main.cpp)
corrie_flags(ditches)
target_link_libraries(ditches PRIVATE corrie_editor)
