#include "sweep.hpp"

#include <unistd.h>

#include <filesystem>
#include <vector>

#include "corrie/error.hpp"

namespace corrie::cli {

// The one beside this program comes first, so that a virtual environment need not be activated.
void become_sweep(int count, const char* const* arguments) {
  namespace fs = std::filesystem;
  const fs::path name = "_corrie-sweep";
  std::error_code unknown;
  const fs::path running = fs::read_symlink("/proc/self/exe", unknown);
  std::vector<const char*> words(arguments + 1, arguments + count);
  words.push_back(nullptr);
  for (const fs::path& folder :
       {running.parent_path(), fs::path(arguments[0]).parent_path(), fs::path()}) {
    const fs::path program = folder / name;
    words.front() = program.c_str();
    ::execvp(program.c_str(), const_cast<char* const*>(words.data()));
  }
  throw Error(
      "sweep comes with Corrie's Python package, whose scripts are not on the PATH; in "
      "Corrie's source folder, run: pip install '.[ray]'");
}

}  // namespace corrie::cli
