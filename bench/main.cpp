#include <fmt/core.h>

#include <cstdio>
#include <exception>
#include <string_view>

#include "row.hpp"

int main(int argc, char** argv) {
  const bool json = argc == 2 && std::string_view(argv[1]) == "--json";
  if (argc > 1 && !json) {
    fmt::print(stderr, "usage: {} [--json]\n", argv[0]);
    return 2;
  }
  try {
    const std::vector<corrie::bench::Row> rows = corrie::bench::run_suite();
    fmt::print("{}", json ? to_json(rows) : to_table(rows));
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
