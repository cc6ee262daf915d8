#include "store/load.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "store/page_file.hpp"
#include "store/scratch_file.hpp"
#include "world/saving.hpp"

namespace corrie {
namespace {

namespace fs = std::filesystem;

World read_world(const PageFile& pages, const LoadOptions& options) {
  try {
    return restore_world(pages, pages.root(), options.schema, options.threads, make_scratch_file());
  } catch (const Error& error) {
    throw Error(fmt::format("cannot be loaded: {}", error.what()));
  }
}

}  // namespace

bool is_save(const fs::path& file) {
  return std::ranges::equal(file.extension().string(), std::string_view(".corrie"), {},
                            [](unsigned char letter) { return std::tolower(letter); });
}

World load_world(const fs::path& file, const LoadOptions& options) {
  return naming(file, [&] {
    PageFile pages(file, PageFile::Mode::read);
    pages.audit();
    return read_world(pages, options);
  });
}

Value describe_save(const fs::path& file) {
  return naming(file, [&] {
    const PageFile pages(file, PageFile::Mode::read);
    Value facts = {{"kind", "save"}, {"format", pages.format()}, {"bytes", fs::file_size(file)}};
    const Value about = about_world(pages, pages.root());
    for (const Reader& fact : Reader(about, "its description").members()) {
      facts[fact.key()] = fact.value();
    }
    return facts;
  });
}

Verdict verify_save(const fs::path& file) {
  return naming(file, [&] {
    PageFile pages(file, PageFile::Mode::read);
    const std::size_t count = pages.audit();
    Verdict verdict = {read_world(pages, {}), count};
    const World& world = verdict.world;
    if (!world.water_ledger().balances() || !world.energy_ledger().balances()) {
      refuse_damaged("its ledgers do not balance");
    }
    audit_columns(world);
    // Every byte has passed its checksum, so only a change in Corrie can change the hash.
    const Value about = about_world(pages, pages.root());
    const std::string recorded = Reader(about, "its description")["hash"].string();
    if (recorded != fmt::format("{:016x}", world.hash())) {
      verdict.warnings.push_back(fmt::format(
          "{}: was saved with the hash {} by a Corrie whose state has other parts; it loads and "
          "runs, but its log may not replay",
          file.string(), recorded));
    }
    return verdict;
  });
}

}  // namespace corrie
