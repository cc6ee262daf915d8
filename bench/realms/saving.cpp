#include "saving.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <string>

#include "corrie/save.hpp"
#include "measure.hpp"

namespace corrie::bench {

// Both are wall times, and end when the disk has the save.
Row saving(World world) {
  namespace fs = std::filesystem;
  const fs::path file =
      fs::temp_directory_path() / ("corrie-bench-" + std::to_string(::getpid()) + ".corrie");
  double full = 1e9;
  for (int run = 0; run < 5; ++run) {
    fs::remove(file);
    full = std::min(full, time_of([&] { save_world(world, file); }).wall);
  }
  const std::uintmax_t bytes = fs::file_size(file);

  SaveFile writer(file);
  double small = 1e9;
  for (int run = 0; run < 20; ++run) {
    const Int3 at = {100 + 16 * run, 0, 200};
    world.apply(Fill{{at, at + Int3{2, world.size().y, 2}}, "glass"});
    small = std::min(small, time_of([&] { writer.save(world); }).wall);
  }
  fs::remove(file);
  return times_less(
      {"a save after a small edit", "a full save of " + std::to_string(bytes / 1'000'000) + " MB",
       small * 1e3, full * 1e3, "ms"},
      20);
}

}  // namespace corrie::bench
