// The levels of light in some columns of a realm. A column keeps the height at which the open sky
// begins, and only the light that has spread from there, or from a lamp, is stored by the voxel.
// Land with no overhang and no lamp so costs two bytes a column. Copies share their patches.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/page.hpp"
#include "corrie/materials.hpp"
#include "voxel/chunk.hpp"

namespace corrie {

// The value is where its four bits lie in a voxel's byte.
enum class LightKind : std::uint8_t { sky = 0, lamp = 4 };

class LightLevels {
 public:
  // The box is of whole columns, and its low corner is that of a chunk.
  explicit LightLevels(const Box& box)
      : box_(box),
        width_((box.size().x + chunk_side - 1) / chunk_side),
        patches_(width_ * ((box.size().z + chunk_side - 1) / chunk_side), make_page<Patch>()) {}

  [[nodiscard]] const Box& box() const { return box_; }

  // The lowest voxel of the column that has nothing opaque in it or above it.
  [[nodiscard]] int sky_from(Int3 at) const { return patches_[patch(at)]->sky_from[column(at)]; }
  void set_sky_from(Int3 at, int y) {
    patches_[patch(at)].write().sky_from[column(at)] = static_cast<std::int16_t>(y);
  }

  [[nodiscard]] int get(LightKind kind, Int3 at) const {
    const Patch& held = *patches_[patch(at)];
    if (kind == LightKind::sky && at.y >= held.sky_from[column(at)]) return full_light;
    const auto slab = static_cast<std::size_t>(at.y / block_side);
    if (slab >= held.slabs.size() || held.slabs[slab].empty()) return 0;
    return held.slabs[slab][byte(at)] >> static_cast<int>(kind) & full_light;
  }

  void set(LightKind kind, Int3 at, int level) {
    auto& slabs = patches_[patch(at)].write().slabs;
    const auto slab = static_cast<std::size_t>(at.y / block_side);
    if (slab >= slabs.size() || slabs[slab].empty()) {
      if (level == 0) return;
      slabs.resize(std::max(slabs.size(), slab + 1));
      slabs[slab].resize(columns * block_side);
    }
    std::uint8_t& both = slabs[slab][byte(at)];
    const int shift = static_cast<int>(kind);
    both = static_cast<std::uint8_t>((both & ~(full_light << shift)) | level << shift);
  }

  [[nodiscard]] std::size_t memory() const {
    std::size_t bytes = 0;
    for (const Page<Patch>& each : patches_) {
      bytes += sizeof(Patch);
      for (const auto& slab : each->slabs) bytes += slab.size();
    }
    return bytes;
  }

 private:
  static constexpr std::size_t columns = std::size_t{chunk_side} * chunk_side;

  struct Patch {
    std::array<std::int16_t, columns> sky_from{};
    std::vector<std::vector<std::uint8_t>> slabs;  // eight voxels thick; empty while dark
  };

  static std::size_t column(Int3 at) {
    constexpr std::size_t low_bits = chunk_side - 1;
    return (at.z & low_bits) * chunk_side + (at.x & low_bits);
  }
  static std::size_t byte(Int3 at) { return column(at) * block_side + (at.y & (block_side - 1)); }
  [[nodiscard]] std::size_t patch(Int3 at) const {
    return static_cast<std::size_t>(at.z - box_.low.z) / chunk_side * width_ +
           static_cast<std::size_t>(at.x - box_.low.x) / chunk_side;
  }

  Box box_;
  std::size_t width_;  // in patches
  std::vector<Page<Patch>> patches_;
};

}  // namespace corrie
