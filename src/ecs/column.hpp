// The values of one component for some rows, and when each last changed.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/any_vector.hpp"
#include "core/hash.hpp"
#include "corrie/query.hpp"

namespace corrie::detail {

// The steps of a tick: what lands before it, each system in turn, life, and the fence.
inline constexpr int step_bits = 16;
inline constexpr std::uint64_t fence_step = (1 << step_bits) - 1;
inline constexpr std::uint64_t life_step = fence_step - 1;

constexpr Stamp stamp_of(std::uint64_t tick, std::uint64_t step = 0) {
  return tick << step_bits | step;
}

// One stamp a row. While they are all the same, as after a batch spawn or a pass that writes every
// row, just one is stored, so that such a pass costs no more than it would over a plain array.
class Stamps {
 public:
  [[nodiscard]] Stamp operator[](std::size_t row) const {
    return rows_.empty() ? latest_ : rows_[row];
  }

  void set(std::size_t row, Stamp stamp) {
    if (!rows_.empty() || stamp != latest_) set(row, row + 1, stamp);
  }
  void set(std::size_t begin, std::size_t end, Stamp stamp);
  void push(Stamp stamp, std::size_t count = 1) {
    size_ += count;
    if (!rows_.empty() || stamp != latest_) push_unlike(stamp, count);
  }
  Stamp pop() {
    const Stamp stamp = (*this)[--size_];
    if (!rows_.empty()) rows_.pop_back();
    return stamp;
  }

  // The first row from `row` on that changed after `since`, or that did not; else the size.
  [[nodiscard]] std::size_t next_changed(std::size_t row, Stamp since) const;
  [[nodiscard]] std::size_t next_unchanged(std::size_t row, Stamp since) const;

  // The first row's stamp, and then the row and stamp of each that differs from the one before.
  // It does not depend on how they happen to be stored.
  [[nodiscard]] std::vector<std::uint64_t> runs() const;

 private:
  static constexpr std::size_t block_rows = 64;

  void push_unlike(Stamp stamp, std::size_t count);

  std::size_t size_ = 0;
  Stamp latest_ = 0;           // no row is later; if `rows_` is empty, every row is this
  std::vector<Stamp> blocks_;  // no row of a block is later
  std::vector<Stamp> rows_;
};

struct Column {
  AnyVector values;
  Stamps stamps;

  explicit Column(const TypePtr& type) : values(type) {}

  // Fills a row with the last one of `source`, which may be this column.
  void replace_with_last_of(std::size_t row, Column& source) {
    values.replace_with_last_of(row, source.values);
    const Stamp moved = source.stamps.pop();
    if (row < values.size()) stamps.set(row, moved);
  }

  void hash_into(Hasher& hasher) const;
};

// Destroys a row's value, and returns its memory for the caller to construct another in.
void* vacate(Column& column, std::size_t row, Stamp now);

}  // namespace corrie::detail
