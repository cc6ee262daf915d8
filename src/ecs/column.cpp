#include "ecs/column.hpp"

#include "core/binary.hpp"
#include "core/maths.hpp"

namespace corrie::detail {

void touch(Stamps& stamps, std::size_t row, Stamp now) {
  stamps.set(row, now);
}

void Stamps::set(std::size_t begin, std::size_t end, Stamp stamp) {
  if (end - begin == size_) {
    latest_ = stamp;
    rows_.clear();
    return;
  }
  if (rows_.empty()) {
    if (stamp == latest_) return;
    rows_.assign(size_, latest_);
    blocks_.assign(divide_up(size_, block_rows), latest_);
  }
  std::fill_n(&rows_[begin], end - begin, stamp);
  for (std::size_t block = begin / block_rows; block * block_rows < end; ++block) {
    blocks_[block] = std::max(blocks_[block], stamp);
  }
  latest_ = std::max(latest_, stamp);
}

void Stamps::push_unlike(Stamp stamp, std::size_t count) {
  if (!rows_.empty()) {
    rows_.resize(size_);
    blocks_.resize(divide_up(size_, block_rows));
  }
  set(size_ - count, size_, stamp);
}

std::size_t Stamps::next_changed(std::size_t row, Stamp since) const {
  if (latest_ <= since) return size_;
  if (rows_.empty()) return row;
  while (row < size_) {
    const std::size_t block = row / block_rows;
    const std::size_t end = std::min(size_, (block + 1) * block_rows);
    if (blocks_[block] <= since) row = end;
    for (; row < end; ++row) {
      if (rows_[row] > since) return row;
    }
  }
  return size_;
}

std::size_t Stamps::next_unchanged(std::size_t row, Stamp since) const {
  if (rows_.empty()) return latest_ > since ? size_ : row;
  while (row < size_ && rows_[row] > since) ++row;
  return row;
}

std::vector<std::uint64_t> Stamps::runs() const {
  std::vector<std::uint64_t> runs = {(*this)[0]};
  for (std::size_t row = 1; row < rows_.size(); ++row) {
    if (rows_[row] != rows_[row - 1]) runs.insert(runs.end(), {row, rows_[row]});
  }
  return runs;
}

void Column::hash_into(Hasher& hasher) const {
  if (values.size() == 0) return;
  corrie::hash_into(hasher, values.type(), values.at(0), values.size());
  hasher.add_all(stamps.runs());
}

void* vacate(Column& column, std::size_t row, Stamp now) {
  column.stamps.set(row, now);
  const Type& type = column.values.type();
  type.destroy(type, column.values.at(row));
  return column.values.at(row);
}

}  // namespace corrie::detail
