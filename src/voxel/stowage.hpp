// The record of the columns of chunks that have left memory. It is kept in districts, which are
// pages, so that to copy, hash or save it costs only the districts that changed.
#pragma once

#include <cstddef>
#include <map>

#include "core/archive.hpp"
#include "voxel/grid.hpp"
#include "voxel/vault.hpp"

namespace corrie {

struct Stowed {
  Hash hash = 0;  // of all that the column holds
  Deposit page;   // empty if it holds only what the generator gives it
};

class Stowage {
 public:
  [[nodiscard]] const Stowed* find(StackKey key) const;
  void for_each(FunctionRef<void(StackKey, const Stowed&)> visit) const;
  [[nodiscard]] std::size_t pages() const { return pages_; }

  // Of a column that it lacks, and of any column.
  void insert(StackKey key, Stowed column);
  void erase(StackKey key);

  void hash_into(Hasher& hasher) const;
  // To and from a list of links. Loading passes each column to the vault, and keeps none.
  [[nodiscard]] Value save(Saver& saver) const;
  static Stowage load(const Reader& links, Loader& loader, const std::shared_ptr<Vault>& vault);

 private:
  struct District {
    std::map<StackKey, Stowed> columns;  // never empty

    void hash_into(Hasher& hasher) const;
    [[nodiscard]] Value save(Saver& saver) const;
  };

  static StackKey district_of(StackKey key) { return {key.x / side, key.z / side}; }

  static constexpr std::int32_t side = 32;

  std::map<StackKey, Page<District>> districts_;
  std::size_t pages_ = 0;
};

}  // namespace corrie
