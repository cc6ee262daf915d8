#include "life/crowd.hpp"

#include <bit>

namespace corrie {
namespace {

using Sort = Occupant::Sort;

constexpr std::uint32_t band_rows = 512;

Sort sort_of(MoverKind kind, bool lives, bool is_remains) {
  if (kind == MoverKind::solid) return lives ? Sort::creature : Sort::solid;
  if (kind == MoverKind::gas) return Sort::gas;
  return is_remains ? Sort::remains : Sort::item;
}

}  // namespace

Crowd::Chains::Chains(std::size_t members, std::size_t keys)
    : shift_(62 - static_cast<int>(std::bit_width(keys | 3))),
      first_(std::size_t{1} << (64 - shift_)),
      next_(members) {}

Crowd::Crowd(const LifeColumns& columns, const Terrain& terrain, const Jobs& jobs)
    : bounds_(terrain.bounds()),
      movers_(columns.of<Mover>().count()),
      occupants_(movers_ + columns.of<TileEffect>().count()) {
  std::uint32_t first = 0;
  columns.of<Mover>().for_each([&](ChunkNumber rows, std::span<const Entity> ids) {
    const auto count = static_cast<std::uint32_t>(ids.size());
    for (std::uint32_t begin = 0; begin < count; begin += band_rows) {
      bands_.push_back({rows, ids.data(), begin, std::min(begin + band_rows, count), first});
    }
    first += count;
  });
  const bool few = occupants_.size() < std::size_t{4} * band_rows;
  jobs.for_each(
      bands_.size(), [&](std::size_t band) { describe_movers(columns, terrain, bands_[band]); },
      few ? bands_.size() : 1);
  describe_tiles(columns, terrain);

  const auto link = [&](std::size_t which) {
    Chains chains(occupants_.size(), occupants_.size() / (which == 0 ? 1 : 2));
    for (std::uint32_t index = 0; index < occupants_.size(); ++index) {
      const Occupant& each = occupants_[index];
      if (each.sort == Sort::off_grid) continue;
      chains.add(which == 0 ? each.at : patch_of(each.at), index);
    }
    (which == 0 ? by_voxel_ : by_patch_) = std::move(chains);
  };
  jobs.for_each(2, link, few ? 2 : 1);
}

void Crowd::describe_movers(const LifeColumns& columns, const Terrain& terrain, const Band& band) {
  const Position* const positions = columns.of<Position>().in(band.rows);
  const Mover* const movers = columns.of<Mover>().in(band.rows);
  const FlavourId* const flavours = columns.of<FlavourId>().in(band.rows);
  const Remains* const remains = columns.of<Remains>().in(band.rows);
  const bool lives = columns.of<Vitals>().in(band.rows) != nullptr;
  for (std::uint32_t row = band.begin; row < band.end; ++row) {
    Occupant& occupant = occupants_[band.first + row];
    occupant.entity = band.ids[row];
    const auto at = positions != nullptr ? voxel_under(terrain, positions[row]) : std::nullopt;
    if (!at) continue;
    occupant.at = *at;
    occupant.sort = sort_of(movers[row].kind, lives, remains != nullptr);
    if (flavours != nullptr) occupant.flavour = flavours[row];
    if (remains != nullptr) occupant.flavour = remains[row].of;
  }
}

void Crowd::describe_tiles(const LifeColumns& columns, const Terrain& terrain) {
  std::size_t next = movers_;
  columns.of<TileEffect>().for_each([&](ChunkNumber rows, std::span<const Entity> ids) {
    const Position* const positions = columns.of<Position>().in(rows);
    const TileEffect* const effects = columns.of<TileEffect>().in(rows);
    for (std::size_t row = 0; row < ids.size(); ++row) {
      Occupant& occupant = occupants_[next++];
      occupant.entity = ids[row];
      const auto at = positions != nullptr ? voxel_under(terrain, positions[row]) : std::nullopt;
      if (!at) continue;
      occupant.at = *at;
      occupant.sort = effects[row].status.damage > 0 ? Sort::hazard : Sort::tile;
    }
  });
}

}  // namespace corrie
