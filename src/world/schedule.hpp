// The commands that wait for their tick. They are state: they are hashed, and copied with a world.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/page.hpp"
#include "corrie/commands.hpp"

namespace corrie {

class Schedule {
 public:
  struct Entry {
    Action action;
    std::string realm;
    SourcePlace place;       // for errors alone, and so not hashed
    Hash realm_meaning = 0;  // of the realms that it names

    // Of a command about entities or realms.
    Value keys;
    Hash meaning = 0;
    std::vector<std::string> flavours;  // those that it names
  };
  using Entries = std::multimap<std::uint64_t, Entry>;  // by tick

  void add(std::uint64_t tick, Entry entry);
  // The first given of those that are due.
  std::optional<Entry> take(std::uint64_t now);

  [[nodiscard]] const Entries& entries() const;
  [[nodiscard]] bool empty() const { return !queue_; }
  [[nodiscard]] Hash hash() const { return queue_.hash(); }

 private:
  struct Queue {
    Entries entries;

    void hash_into(Hasher& hasher) const;
  };

  Page<Queue> queue_;  // empty while nothing waits
};

}  // namespace corrie
