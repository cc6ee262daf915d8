#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "water/tile.hpp"

namespace corrie {

// Some of a realm's tiles, at a bit each.
class TileSet {
 public:
  [[nodiscard]] bool contains(TileId tile) const {
    return tile >= 0 && word(tile) < words_.size() && (words_[word(tile)] & bit(tile)) != 0;
  }
  [[nodiscard]] bool empty() const {
    return std::ranges::all_of(words_, [](std::uint64_t bits) { return bits == 0; });
  }

  void insert(TileId tile) {
    if (word(tile) >= words_.size()) words_.resize(word(tile) + 1);
    words_[word(tile)] |= bit(tile);
  }
  void insert(const TileSet& other) {
    words_.resize(std::max(words_.size(), other.words_.size()));
    for (std::size_t at = 0; at < other.words_.size(); ++at) words_[at] |= other.words_[at];
  }
  void erase(TileId tile) {
    if (contains(tile)) words_[word(tile)] &= ~bit(tile);
  }
  // Tile `from` takes the place of tile `to`, which is gone. They may be the same.
  void renumber(TileId from, TileId to) {
    erase(to);
    if (contains(from)) insert(to);
    erase(from);
  }
  void clear() { words_.clear(); }

  // In ascending order.
  template <class Visit>
  void for_each(Visit visit) const {
    for (std::size_t at = 0; at < words_.size(); ++at) {
      for (std::uint64_t bits = words_[at]; bits != 0; bits &= bits - 1) {
        visit(static_cast<TileId>(at * 64) + std::countr_zero(bits));
      }
    }
  }
  [[nodiscard]] std::vector<TileId> list() const {
    std::vector<TileId> tiles;
    tiles.reserve(words_.size() * 64);
    for_each([&](TileId tile) { tiles.push_back(tile); });
    return tiles;
  }

 private:
  static std::size_t word(TileId tile) { return static_cast<std::size_t>(tile) / 64; }
  static std::uint64_t bit(TileId tile) { return std::uint64_t{1} << (tile % 64); }

  std::vector<std::uint64_t> words_;
};

}  // namespace corrie
