find_package(SQLite3 REQUIRED)
find_package(Threads REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)

corrie_module(store
  SOURCES database.cpp load.cpp page_file.cpp save_file.cpp scratch_file.cpp writer_lock.cpp
  USES core world
  LIBRARIES SQLite::SQLite3 ${ZSTD_LIBRARY} Threads::Threads)
