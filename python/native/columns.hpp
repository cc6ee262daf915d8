// Components as the rows of NumPy arrays. A row holds the numbers of a value with no gaps between
// them, and leaves out text and lists. Rows are copied out and in, so Python never has a pointer
// into a world.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "corrie/flavours.hpp"
#include "corrie/query.hpp"
#include "corrie/value.hpp"

namespace corrie::python {

class PackedRow {
 public:
  explicit PackedRow(const Type& type);

  [[nodiscard]] std::size_t size() const { return size_; }
  // A NumPy code such as "f8", [FORMAT, count], or a table of formats by field. Null if it has no
  // numbers.
  [[nodiscard]] const Value& format() const { return format_; }

  // The query selects the same rows for each of these, and only rows that have the type.
  [[nodiscard]] std::vector<std::uint8_t> gather(const Query& query) const;
  // Throws Error if a number that differs is not one that its field allows.
  void check(const Query& query, std::span<const std::uint8_t> rows,
             const Flavours& flavours) const;
  // Only the rows that differ count as changed.
  void scatter(const Query& query, std::span<const std::uint8_t> rows) const;

 private:
  struct Number {
    std::string name;
    const Type* type;
    std::size_t offset, packed_offset;
    Range range;
  };

  Value add(const std::string& name, const Type& type, std::size_t offset, Range range);

  const Type* type_;
  std::vector<Number> numbers_;
  std::size_t size_ = 0;
  Value format_;
};

}  // namespace corrie::python
