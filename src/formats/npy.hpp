#pragma once

#include <fmt/format.h>

#include <bit>
#include <cstdint>
#include <string>

namespace corrie {

// Version 1.0 of NumPy's format, padded so that the values start on a multiple of 64 bytes.
template <class T>
std::string npy_header(std::initializer_list<std::int32_t> shape) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::size_t text_length = 128 - 10;
  const std::string text =
      fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({}), }}",
                  std::is_integral_v<T> ? 'i' : 'f', sizeof(T), fmt::join(shape, ", "));
  return fmt::format("\x93NUMPY\x01{0}{1}{0}{2:{3}}\n", '\0', char{text_length}, text,
                     text_length - 1);
}

}  // namespace corrie
