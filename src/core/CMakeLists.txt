find_package(TBB REQUIRED)
find_package(fmt REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

corrie_module(core
  SOURCES geometry.cpp hash.cpp jobs.cpp ledger.cpp maths.cpp reader.cpp text.cpp value.cpp
          any_vector.cpp archive.cpp binary.cpp description.cpp fields.cpp conversion.cpp layouts.cpp
  LIBRARIES TBB::tbb ${XXHASH_LIBRARY})
target_link_libraries(corrie_core PUBLIC fmt::fmt)
