#include "spatial/filing.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <vector>

namespace corrie {
namespace {

Int3 home_of(const Lattice& lattice, Vec3 at, const GridCell* before) {
  return before != nullptr ? lattice.home_of(at, {before->x, before->y, before->z})
                           : lattice.cell_of(at);
}

// The tier of a cell, by the distance from its centre to that of the nearest with a viewpoint.
class Tiers {
 public:
  Tiers(const Entities& entities, RealmIndex realm, const Lattice& lattice,
        std::span<const double> limits)
      : limits_(limits), cell_size_(lattice.cell_size()) {
    if (limits.empty()) return;
    entities.query().in(realm).with<Viewpoint>().each(
        [&](const Position& at, const GridCell* cell) {
          viewpoints_.push_back(home_of(lattice, at, cell));
        });
    std::ranges::sort(viewpoints_);
    viewpoints_.erase(std::unique(viewpoints_.begin(), viewpoints_.end()), viewpoints_.end());
  }

  [[nodiscard]] Hash outlook() const { return Hasher().add_all(viewpoints_).result(); }

  GridCell with_tier(Int3 cell) {
    constexpr std::size_t cheaper_than_remembering = 16;
    if (viewpoints_.size() <= cheaper_than_remembering)
      return {cell.x, cell.y, cell.z, tier_of(cell)};
    const auto [known, fresh] = known_.try_emplace(cell);
    if (fresh) known->second = tier_of(cell);
    return {cell.x, cell.y, cell.z, known->second};
  }

 private:
  [[nodiscard]] std::int32_t tier_of(Int3 cell) const {
    double squared = std::numeric_limits<double>::infinity();
    for (const Int3 viewpoint : viewpoints_) {
      const Int3 cells = cell - viewpoint;
      const Vec3 metres = {cells.x * cell_size_, cells.y * cell_size_, cells.z * cell_size_};
      squared = std::min(squared, dot(metres, metres));
    }
    return static_cast<std::int32_t>(
        std::ranges::count_if(limits_, [&](double limit) { return squared > limit * limit; }));
  }

  std::span<const double> limits_;
  double cell_size_;
  std::vector<Int3> viewpoints_;
  std::map<Int3, std::int32_t> known_;
};

}  // namespace

void file_entities(Entities& entities, RealmIndex realm, const Lattice& lattice,
                   std::span<const double> tiers, std::uint64_t since, Hash& outlook) {
  Tiers tiering(entities, realm, lattice, tiers);
  Query filed = entities.query().in(realm);
  if (std::exchange(outlook, tiering.outlook()) == tiering.outlook()) {
    filed.changed<Position, GridCell>().since(since);
  }
  filed.each([&](const Position& at, Editable<GridCell> cell) {
    const GridCell now = tiering.with_tier(home_of(lattice, at, &*cell));
    if (now != *cell) cell.write() = now;
  });
  entities.query().in(realm).without<GridCell>().each(
      [&](Entity entity, const Position& at, Deferred& later) {
        later.add(entity, tiering.with_tier(lattice.cell_of(at)));
      });
  entities.query().in(realm).with<GridCell>().without<Position>().each(
      [](Entity entity, Deferred& later) { later.remove<GridCell>(entity); });
}

}  // namespace corrie
