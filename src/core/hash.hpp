// The hash of state: XXH3, chained over each piece in the order given.
// The result depends on how the bytes were divided into pieces, so divide them the same way always.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ranges>
#include <type_traits>

namespace corrie {

using Hash = std::uint64_t;

// Has no padding, whose bytes would be arbitrary.
template <class T>
concept PlainBytes = std::has_unique_object_representations_v<T> || std::is_floating_point_v<T>;

class Hasher {
 public:
  Hasher& add_bytes(const void* bytes, std::size_t count);

  template <PlainBytes... T>
  Hasher& add(const T&... values) {
    (add_bytes(&values, sizeof values), ...);
    return *this;
  }

  template <std::ranges::contiguous_range Range>
    requires PlainBytes<std::ranges::range_value_t<Range>>
  Hasher& add_all(const Range& values) {
    return add_bytes(std::ranges::data(values),
                     std::ranges::size(values) * sizeof(std::ranges::range_value_t<Range>));
  }

  [[nodiscard]] Hash result() const { return state_; }

 private:
  Hash state_ = 0;
};

}  // namespace corrie
