// What lies behind a Space: a cache, made from the position columns of one realm.
//
// It is in parts, each for some rows of one archetype, and a part keeps the pages that it was made
// from. A page that is shared is copied before it is written, so a part is up to date exactly while
// its table still has those pages. Rows that stand still are never sorted again.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "ecs/store.hpp"
#include "spatial/cell_list.hpp"

namespace corrie {

struct detail::SpatialIndex {
  struct Source {
    Page<Chunk::Ids> ids;
    Page<Column> positions;
  };
  struct Part {
    std::vector<std::uint32_t> components;  // ids in the schema
    std::vector<Source> sources;
    CellList cells;
  };

  Lattice lattice;
  Page<Schema> schema;
  std::vector<std::shared_ptr<const Part>> parts;  // in the order of a walk
};

// The last index of each realm that has been searched. Many threads may use it at once. A copy
// starts empty, so that a fork that is only kept holds none.
class SpaceCache {
 public:
  SpaceCache() = default;
  SpaceCache(const SpaceCache& /*other*/) {}
  SpaceCache& operator=(const SpaceCache& /*other*/) {
    indexes_.clear();
    return *this;
  }

  // Nothing may be writing the realm's positions.
  Space space(const Entities& entities, RealmIndex realm, const Lattice& lattice);
  void forget(RealmIndex realm);

 private:
  std::mutex mutex_;
  std::map<RealmIndex, std::shared_ptr<const detail::SpatialIndex>> indexes_;
};

}  // namespace corrie
