// State as a graph of named pages, which is all that the simulation knows of saving.
//
// A page is a Value, usually a table, in which a link is the name of another page. A name is a
// hash, so a page that an archive has already is skipped with all that it links to: a save costs
// what changed. Keys are names, so a part can gain one and still read what was saved without it.
#pragma once

#include <any>
#include <bit>
#include <cstdint>
#include <map>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <typeindex>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/function_ref.hpp"
#include "core/hash.hpp"
#include "core/reader.hpp"

namespace corrie {

struct StoredPage {
  std::string bytes;        // a Value, in binary
  std::vector<Hash> links;  // listed again, so that they can be followed without being understood
};

class Archive {
 public:
  virtual ~Archive() = default;

  [[nodiscard]] virtual bool has(Hash name) const = 0;
  // Throws Error if it is missing or damaged.
  [[nodiscard]] virtual StoredPage get(Hash name) const = 0;
  // A page comes after those that it links to.
  virtual void put(Hash name, StoredPage page) = 0;
};

class MemoryArchive final : public Archive {
 public:
  [[nodiscard]] bool has(Hash name) const override { return pages.contains(name); }
  [[nodiscard]] StoredPage get(Hash name) const override;
  void put(Hash name, StoredPage page) override { pages.emplace(name, std::move(page)); }

  std::unordered_map<Hash, StoredPage> pages;
};

// Each function returns a link, for the page that is being made to hold.
class Saver {
 public:
  explicit Saver(Archive& archive) : archive_(&archive) {}

  // Calls `make` only if the page is new, so `hash` must cover all that it would write.
  Value keep(std::string_view kind, Hash hash, FunctionRef<Value()> make);
  // Names the page by what it holds.
  Value keep(FunctionRef<Value()> make);
  Value copy(const Archive& from, Hash name);

 private:
  StoredPage made_by(FunctionRef<Value()> make);
  Value link_to(Hash name);

  Archive* archive_;
  std::vector<Hash> links_;  // of the page that is being made
};

class Loader {
 public:
  explicit Loader(const Archive& archive) : archive_(&archive) {}

  [[nodiscard]] const Archive& archive() const { return *archive_; }
  [[nodiscard]] Value fetch(Hash name) const;

  // Returns read(page).
  template <class Read>
  auto load(const Reader& link, const Read& read) const {
    const Value page = fetch(std::bit_cast<Hash>(link.integer()));
    return read(Reader(page, link.key().empty() ? link.name() : link.key()));
  }
  // Reads a page once, and then copies the result, so that what was shared is shared again.
  // `context` stands for anything else on which the result depends.
  template <class Read>
  auto share(const Reader& link, const Read& read, Hash context = 0) {
    using T = decltype(read(link));
    std::any& known = shared_[{typeid(T), Hasher().add(link.integer(), context).result()}];
    if (!known.has_value()) known = load(link, read);
    return std::any_cast<T>(known);
  }

 private:
  const Archive* archive_;
  std::map<std::pair<std::type_index, Hash>, std::any> shared_;
};

// The sections of a table that a later Corrie wrote, kept to be written again. One that is an
// integer is a link, and any other holds none.
class UnknownSections {
 public:
  UnknownSections() = default;
  UnknownSections(const Reader& table, const Names& known, const Loader& loader);

  void save(Value& table, Saver& saver) const;
  [[nodiscard]] Hash hash() const { return kept_ ? kept_->hash : 0; }

 private:
  struct Kept {
    Value::Table sections;
    MemoryArchive archive;
    Hash hash = 0;
  };

  std::shared_ptr<const Kept> kept_;
};

Hash page_name(std::string_view kind, Hash hash);

// Throws an Error that `what` contradicts the rest of the state.
void require_sound(bool sound, std::string_view what);

// All 64 bits, which a Value would otherwise round.
inline Value pack_bits(std::uint64_t bits) {
  return std::bit_cast<std::int64_t>(bits);
}
inline std::uint64_t unpack_bits(const Reader& packed) {
  return std::bit_cast<std::uint64_t>(packed.integer());
}

namespace detail {
std::string to_planes(std::span<const std::byte> items, std::size_t item_size);
void from_planes(const Reader& packed, std::span<std::byte> items, std::size_t item_size);
}  // namespace detail

// An array as text: the first byte of every item, then the second, and so on. Neighbours differ
// mostly in their low bytes, so this compresses far better than the array would.
template <std::ranges::contiguous_range Range>
  requires PlainBytes<std::ranges::range_value_t<Range>>
Value pack(const Range& items) {
  return detail::to_planes(std::as_bytes(std::span(items)), sizeof items[0]);
}

// Throws unless it holds just as many items.
template <std::ranges::contiguous_range Range>
void unpack(const Reader& packed, Range& items) {
  detail::from_planes(packed, std::as_writable_bytes(std::span(items)), sizeof items[0]);
}

template <class T>
std::vector<T> unpack(const Reader& packed) {
  std::vector<T> items(packed.string().size() / sizeof(T));
  unpack(packed, items);
  return items;
}

}  // namespace corrie
