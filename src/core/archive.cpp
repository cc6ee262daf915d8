#include "core/archive.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/binary.hpp"

namespace corrie {
namespace {

void copy_pages(const Archive& from, Archive& to, Hash name, int depth = 0) {
  constexpr int deepest = 64;
  if (to.has(name)) return;
  require_sound(depth < deepest, "a chain of links");
  StoredPage page = from.get(name);
  for (const Hash link : page.links) copy_pages(from, to, link, depth + 1);
  to.put(name, std::move(page));
}

}  // namespace

StoredPage MemoryArchive::get(Hash name) const {
  const auto found = pages.find(name);
  if (found == pages.end()) throw Error(fmt::format("page {:016x} is missing", name));
  return found->second;
}

Value Saver::keep(std::string_view kind, Hash hash, FunctionRef<Value()> make) {
  const Hash name = page_name(kind, hash);
  if (!archive_->has(name)) archive_->put(name, made_by(make));
  return link_to(name);
}

Value Saver::keep(FunctionRef<Value()> make) {
  StoredPage page = made_by(make);
  const Hash name = Hasher().add_all(page.bytes).result();
  if (!archive_->has(name)) archive_->put(name, std::move(page));
  return link_to(name);
}

Value Saver::copy(const Archive& from, Hash name) {
  copy_pages(from, *archive_, name);
  return link_to(name);
}

StoredPage Saver::made_by(FunctionRef<Value()> make) {
  std::vector<Hash> outer = std::exchange(links_, {});
  StoredPage page;
  encode(make(), page.bytes);
  page.links = std::exchange(links_, std::move(outer));
  std::ranges::sort(page.links);
  page.links.erase(std::unique(page.links.begin(), page.links.end()), page.links.end());
  return page;
}

Value Saver::link_to(Hash name) {
  links_.push_back(name);
  return pack_bits(name);
}

Value Loader::fetch(Hash name) const {
  const StoredPage page = archive_->get(name);
  std::string_view bytes = page.bytes;
  return decode_value(bytes);
}

UnknownSections::UnknownSections(const Reader& table, const Names& known, const Loader& loader) {
  const auto* const sections = table.value().get_if<Value::Table>();
  if (sections == nullptr) table.must_be("a table");
  Kept kept;
  for (const Value::Member& section : *sections) {
    if (std::ranges::count(known, section.key) > 0) continue;
    kept.sections.push_back(section);
    if (const auto* link = section.value.get_if<std::int64_t>()) {
      copy_pages(loader.archive(), kept.archive, std::bit_cast<Hash>(*link));
    }
  }
  if (kept.sections.empty()) return;
  std::string bytes;
  encode(Value(kept.sections), bytes);
  kept.hash = Hasher().add_all(bytes).result();
  kept_ = std::make_shared<const Kept>(std::move(kept));
}

void UnknownSections::save(Value& table, Saver& saver) const {
  if (!kept_) return;
  for (const auto& [key, value] : kept_->sections) {
    const auto* link = value.get_if<std::int64_t>();
    table[key] = link != nullptr ? saver.copy(kept_->archive, std::bit_cast<Hash>(*link)) : value;
  }
}

Hash page_name(std::string_view kind, Hash hash) {
  return Hasher().add_all(kind).add(hash).result();
}

void require_sound(bool sound, std::string_view what) {
  if (!sound) throw Error(fmt::format("{} does not fit the rest of the world", what));
}

std::string detail::to_planes(std::span<const std::byte> items, std::size_t item_size) {
  std::string planes(items.size(), '\0');
  char* out = planes.data();
  for (std::size_t plane = 0; plane < item_size; ++plane) {
    for (std::size_t at = plane; at < items.size(); at += item_size) {
      *out++ = static_cast<char>(items[at]);
    }
  }
  return planes;
}

void detail::from_planes(const Reader& packed, std::span<std::byte> items, std::size_t item_size) {
  require_sound(packed.string().size() == items.size(), packed.name());
  const char* in = packed.string().data();
  for (std::size_t plane = 0; plane < item_size; ++plane) {
    for (std::size_t at = plane; at < items.size(); at += item_size) {
      items[at] = static_cast<std::byte>(*in++);
    }
  }
}

}  // namespace corrie
