// A saved world: its file, and its pages past their checksums.
#include "core/binary.hpp"
#include "corrie/save.hpp"
#include "parser.hpp"
#include "store/load.hpp"
#include "store/scratch_file.hpp"
#include "world/saving.hpp"

namespace corrie::fuzz {
namespace {

struct SavedYard {
  MemoryArchive archive;
  Hash root = archive_world(yard(), archive);
};

const SavedYard& saved_yard() {
  static const SavedYard saved;
  return saved;
}

// An input is the name of one of the yard's pages, and what stands in its place.
Seeds pages() {
  Seeds seeds;
  for (const auto& [name, page] : saved_yard().archive.pages) {
    const Value content = Loader(saved_yard().archive).fetch(name);
    encode(Value{{std::to_string(name), content}}, seeds.emplace_back());
  }
  return seeds;
}

void read_pages(const std::string& input) {
  std::string_view bytes = input;
  const Value changes = decode_value(bytes);
  MemoryArchive archive = saved_yard().archive;
  for (auto& [name, page] : archive.pages) {
    const Value* const changed = changes.find(std::to_string(name));
    if (changed == nullptr) continue;
    page.bytes.clear();
    encode(*changed, page.bytes);
  }
  World world = restore_world(archive, saved_yard().root, {}, 1, make_scratch_file());
  audit_columns(world);
  static_cast<void>(world.summary());
  MemoryArchive again;
  without_refusal([&] { archive_world(world, again); });
  static_cast<void>(world.log());
  world.step();
}

void read_save_file(const std::string& input) {
  const std::filesystem::path file = scratch("world.corrie", input);
  describe_save(file);
  load_world(file, {.threads = 1});
}

}  // namespace

std::vector<Parser> save_parsers() {
  return {{"save", read_save_file, [] { return files_of_kind({".corrie"}); }},
          {"page", read_pages, pages, Form::binary_value}};
}

}  // namespace corrie::fuzz
