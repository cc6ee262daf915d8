// All the water over one 32x32 column of chunks, as pages that forks share.
#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "core/page.hpp"
#include "water/air.hpp"
#include "water/liquid.hpp"

namespace corrie {

using TileId = std::int32_t;
inline constexpr TileId absent = -1;  // it is dry and has not been needed yet, or is not resident
inline constexpr TileId beyond = -2;  // past the side of the realm

struct Tile : Layout {
  int x = 0, z = 0;  // of its first column
  std::array<TileId, 4> next{absent, absent, absent, absent};

  Page<Bed> bed;
  Page<Liquid> liquid;
  Page<Stores> stores;  // these four are empty until the weather needs them
  Page<AirShape> shape;
  Page<Air> air;
  Page<Drops> drops;

  Exchange exchange;

  [[nodiscard]] int spans() const { return first_roofed() + static_cast<int>(bed->roofs.size()); }
  [[nodiscard]] bool roofed(int span) const { return span >= first_roofed(); }
  [[nodiscard]] int column_of(int span) const {
    return roofed(span) ? bed->roofs[span - first_roofed()].column : span;
  }
  [[nodiscard]] Units ceiling(int span) const {
    return roofed(span) ? bed->roofs[span - first_roofed()].ceiling : open_sky;
  }
  // The height of the last open voxel's top.
  [[nodiscard]] Units top(int span, Units brim) const { return std::min(ceiling(span), brim); }
  // For more liquid. It is negative where the span is overfull.
  [[nodiscard]] Units room(int span, Units brim) const {
    return top(span, brim) - liquid->level[span];
  }
  [[nodiscard]] Units ice(int span) const { return stores ? stores->ice[span] : 0; }
  [[nodiscard]] Units soaked(int span) const { return stores ? stores->soaked[span] : 0; }
  // The top of the solid under a span.
  [[nodiscard]] Units ground(int span) const { return liquid->floor[span] - ice(span); }
  [[nodiscard]] bool drains(int column) const {
    return !bed->drains.empty() && std::ranges::binary_search(bed->drains, column);
  }
  [[nodiscard]] bool has_top(int column) const {
    return liquid->floor[column] != wall && !drains(column);
  }
  // Counted from the tile's corner.
  [[nodiscard]] Int3 voxel(int column, int y) const { return {column % width, y, column / width}; }

  Stores& write_stores() {
    if (!stores) stores = make_page<Stores>(static_cast<std::size_t>(spans()));
    return stores.write();
  }

  std::vector<Drop>& write_drops() {
    if (!drops) drops = make_page<Drops>();
    return drops.write().falling;
  }

  // Adds to a span. What would rise past `highest_level` is lost over the top of the realm.
  void deposit(int span, Parcel parcel) {
    const std::int64_t over = liquid->level[span] + parcel.amount - highest_level;
    if (over > 0) exchange.book(-parcel.take(std::min(over, parcel.amount)));
    liquid.write().add(span, parcel);
  }

  template <class Visit>
  void for_each_roofed(int column, Visit visit) const {
    if (bed->roofs.empty()) return;
    for (int roof = bed->first_roof[column]; roof < bed->first_roof[column + 1]; ++roof) {
      visit(first_roofed() + roof);
    }
  }
  // From the lowest up.
  template <class Visit>
  void for_each_span(int column, Visit visit) const {
    for_each_roofed(column, visit);
    if (has_top(column)) visit(column);
  }
  // The span that holds a height, or else the first above it.
  [[nodiscard]] std::optional<int> span_at(int column, Units height) const {
    if (!bed->roofs.empty()) {
      for (int roof = bed->first_roof[column]; roof < bed->first_roof[column + 1]; ++roof) {
        if (height < bed->roofs[roof].ceiling) return first_roofed() + roof;
      }
    }
    return height < open_sky && has_top(column) ? std::optional(column) : std::nullopt;
  }

  // Calls visit(column, x, z), with the realm's x and z, for the tile's columns under a box.
  template <class Visit>
  void for_each_column(const Box& box, Visit visit) const {
    for (int row = std::max(box.low.z, z); row < std::min(box.high.z, z + depth); ++row) {
      for (int at = std::max(box.low.x, x); at < std::min(box.high.x, x + width); ++at) {
        visit((row - z) * width + at - x, at, row);
      }
    }
  }
};

// What a job did to its tile.
struct Effect {
  bool liquid = false;   // the liquid must be stepped again
  bool weather = false;  // the weather must
  bool moved = false;    // some water moved, or changed its phase

  Effect& operator|=(Effect other) {
    return *this = {liquid || other.liquid, weather || other.weather, moved || other.moved};
  }
};

inline constexpr Effect heat_moved{.weather = true};
inline constexpr Effect vapour_moved{.weather = true, .moved = true};
inline constexpr Effect liquid_moved{.liquid = true, .weather = true, .moved = true};

}  // namespace corrie
