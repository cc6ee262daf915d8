// What a realm that streams keeps, beside its resident columns of chunks. All of it is state, so
// what is resident is the same on every machine, however fast its disk.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <vector>

#include "voxel/hills.hpp"
#include "voxel/stowage.hpp"
#include "voxel/terrain.hpp"

namespace corrie {

struct Streaming {
  static constexpr std::int32_t greatest_radius = 4096;
  static constexpr std::int32_t greatest_budget = 1 << 16;  // as many as can be wet
  static constexpr std::uint64_t watched = std::numeric_limits<std::uint64_t>::max();

  struct Resident {
    std::uint64_t used = 0;  // `watched`, or else the count at which it came or was last so
    Hash generated = 0;      // its hash as it came, if it came from the generator
  };

  std::int32_t radius = 128;  // voxels
  std::int32_t budget = 1024;
  std::optional<std::uint64_t> hills_seed;  // none where a new column is air

  std::vector<StackKey> observers;  // the columns that they were last in, in order and each once
  std::map<StackKey, Resident> residents;
  std::uint64_t count = 0;
  Stowage stowage;  // lacks the columns that have never been resident, and those of air

  [[nodiscard]] std::optional<Hills> hills(const Terrain& terrain) const {
    return hills_seed ? std::optional(Hills(*hills_seed, terrain.size())) : std::nullopt;
  }
  [[nodiscard]] bool stored(StackKey key) const {
    const Stowed* const column = stowage.find(key);
    return column != nullptr && column->page;
  }
  // Those within the radius of an observer. If they pass the budget, the nearest.
  [[nodiscard]] std::vector<StackKey> wanted(const Box& bounds) const;
  // Those that must leave to meet the budget: the longest unused.
  [[nodiscard]] std::vector<StackKey> surplus() const;

  void hash_into(Hasher& hasher) const;
  [[nodiscard]] Value save(Saver& saver) const;
  static Streaming load(const Reader& page, Loader& loader, const Terrain& terrain,
                        const std::shared_ptr<Vault>& vault);
};

}  // namespace corrie
