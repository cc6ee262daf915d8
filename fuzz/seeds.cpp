#include "seeds.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "corrie/error.hpp"
#include "corrie/scene.hpp"
#include "formats/document.hpp"
#include "formats/input_file.hpp"
#include "formats/layer_export.hpp"
#include "formats/strings.hpp"

namespace corrie::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_seed = 1 << 20;

struct ScratchFolder {
  ScratchFolder() {
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error(name + " cannot be made");
  }
  ~ScratchFolder() { fs::remove_all(name); }

  std::string name = fs::canonical(fs::temp_directory_path()) / "corrie-fuzz-XXXXXX";
};

}  // namespace

Seeds files_of_kind(const Names& extensions) {
  const fs::path checkout = CORRIE_CHECKOUT;
  Seeds seeds;
  for (const fs::path& folder : {checkout / "examples", checkout / "fuzz", checkout / "python",
                                 checkout / "tests", fs::path(CORRIE_SHARED_DATA)}) {
    std::error_code absent;
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(folder, absent)) {
      if (std::ranges::count(extensions, extension_of(file)) == 0) continue;
      if (file.file_size() <= largest_seed / 8) seeds.push_back(read_bytes(file, largest_seed));
    }
  }
  return seeds;
}

Seeds files_and_export(const std::string& extension, const std::string& layer) {
  const fs::path file = scratch("export" + extension, "");
  export_layer(yard(), {layer, file}, std::nullopt, "main");
  Seeds seeds = files_of_kind({extension});
  seeds.push_back(read_bytes(file, largest_seed));
  return seeds;
}

const World& yard() {
  static const World world = [] {
    World made = load_scene(CORRIE_CHECKOUT "/fuzz/yard.toml", {.threads = 1}).world;
    made.step(6);
    return made;
  }();
  return world;
}

const Value& yard_scene() {
  static const Value scene = read_document(CORRIE_CHECKOUT "/fuzz/yard.toml");
  return scene;
}

fs::path scratch(const std::string& name, const std::string& bytes) {
  static const ScratchFolder folder;
  fs::path file = fs::path(folder.name) / name;
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

}  // namespace corrie::fuzz
