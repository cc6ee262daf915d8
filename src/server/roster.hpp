// A realm's entities at one moment, in the form in which they are sent. It refers to no world, and
// shares with the last one all that has not been written since.
#pragma once

#include <map>

#include "client/runs.hpp"
#include "ecs/store.hpp"
#include "server/aim.hpp"

namespace corrie::serve {

// An entity's components but its position, and then its name, are packed one after another in order
// of number.
struct Packed {
  static constexpr std::uint16_t name = 0xffff;

  std::uint16_t number = 0;
  std::string_view value;

  static Packed take(std::string_view& all);
};

struct Roster {
  struct Row {
    Entity entity;
    wire::Steps at{};
    std::string_view packed;
    Hash hash = 0;  // of that, and zero if it is empty
    StackKey column;
    bool placed = false;  // one with no position is seen from everywhere in its realm

    [[nodiscard]] bool within(const Area& area) const { return !placed || area.contains(column); }
  };

  std::vector<Row> rows;  // by index
  std::vector<std::shared_ptr<const void>> storage;

  [[nodiscard]] bool shows(Entity entity, const Area& area) const;
};

using RosterPtr = std::shared_ptr<const Roster>;

class RosterKeeper {
 public:
  // Returns the same one as last time if no entity of the realm has been written.
  RosterPtr update(const World& world, RealmId realm, const Replication& replication,
                   Hash loose_parts);

 private:
  struct PackedRows {
    std::string bytes;
    std::vector<std::size_t> starts = {0};  // and the end
    std::vector<Hash> hashes;

    [[nodiscard]] std::string_view operator[](std::size_t row) const {
      return {bytes.data() + starts[row], starts[row + 1] - starts[row]};
    }
  };
  // Of one chunk.
  struct Source {
    Page<detail::Chunk::Ids> ids;
    Page<detail::Column> positions;
    std::vector<Page<detail::Column>> others;
    std::shared_ptr<const PackedRows> packed;
  };

  // `old` is null unless it has the same rows, with the same names and sparse components.
  static std::shared_ptr<const PackedRows> pack_rows(const Entities& entities, const Source& source,
                                                     const Source* old,
                                                     const std::vector<const Definition*>& shown);
  [[nodiscard]] Roster list(const Columns& columns, double precision) const;

  std::map<std::uint32_t, Source> sources_;
  Hash loose_parts_ = 0;
  RosterPtr roster_;
};

}  // namespace corrie::serve
