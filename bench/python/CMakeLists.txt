# This suite is a script. It runs in the environment where `./dev bench` has installed the wheel.
set(command "'${PROJECT_SOURCE_DIR}/.cache/user/bin/python' '${CMAKE_CURRENT_SOURCE_DIR}/suite.py'")
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/bench/bench_python
  CONTENT "#!/bin/sh\nexec ${command} \"$@\"\n"
  FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
add_custom_target(bench_python)
