// What the command line asks for.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace corrie::cli {

// `run` and `export`. A file that is not wanted has no name.
struct RunRequest {
  std::string source;
  std::vector<std::string> settings;  // KEY=VALUE
  std::optional<std::uint64_t> seed;
  std::optional<double> rain_mm;
  int threads = 0;

  std::optional<std::uint64_t> ticks;
  bool until_rest = false;

  std::string realm = "main";
  std::vector<std::string> layers;  // LAYER=FILE; only `export` has any
  std::string picture, plot, record;
  bool json = false;
};

struct InfoRequest {
  std::string file;
  bool json = false;
};

// The help, or the version.
struct Reply {
  std::string text;
};

using Request = std::variant<RunRequest, InfoRequest, Reply>;

class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

Request parse_arguments(int count, const char* const* arguments);

}  // namespace corrie::cli
