// What has happened to a world, in order. Records are packed into pages, so a fork shares its past
// and a save writes only the end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "core/function_ref.hpp"
#include "core/page.hpp"
#include "corrie/value.hpp"

namespace corrie {

class Loader;
class Reader;
class Saver;

class Log {
 public:
  // Saves hold these numbers, so new kinds go last.
  enum class Kind : std::uint8_t {
    command,  // as a scene would write it
    systems,  // the names of those that run from here on
    failure,  // the next step ended in an exception
    check,    // the hash of each part of the state
  };

  struct Entry {
    std::uint64_t tick = 0;  // what the clock showed
    Kind kind = Kind::command;
    Value value;
  };

  void add(const Entry& entry);
  // Drops the entries that an earlier copy of this log holds. Places then count from the next.
  void forget(const Log& earlier);
  [[nodiscard]] std::size_t size() const { return end_ - begin_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] std::size_t commands() const { return commands_; }
  // From that place on, for as long as `visit` returns true.
  void for_each(std::size_t first, FunctionRef<bool(const Entry&)> visit) const;

  [[nodiscard]] Value save(Saver& saver) const;
  static Log load(const Reader& link, const Loader& loader);

 private:
  static constexpr std::size_t page_entries = 512;

  struct Entries {
    std::string bytes;

    void hash_into(Hasher& hasher) const { hasher.add_all(bytes); }
  };

  std::vector<Page<Entries>> pages_;
  std::size_t begin_ = 0, end_ = 0;  // the first page has lost its entries before `begin_`
  std::size_t commands_ = 0, bytes_ = 0;
};

}  // namespace corrie
