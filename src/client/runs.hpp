// The two packed forms of session.fbs: varints, and the runs by which one array becomes another.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace corrie::wire {

using Words = std::vector<std::uint32_t>;

inline void put_varint(std::string& bytes, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
  bytes += static_cast<char>(number);
}
inline void put_signed(std::string& bytes, std::int64_t number) {
  put_varint(bytes, static_cast<std::uint64_t>(number) << 1 ^ (number < 0 ? ~std::uint64_t{0} : 0));
}

// Each takes it off the front, and throws Error if it is cut short.
std::uint64_t take_varint(std::string_view& bytes);
std::int64_t take_signed(std::string_view& bytes);

// Empty if they differ in nothing but length.
std::string runs_between(std::span<const std::uint32_t> before,
                         std::span<const std::uint32_t> after);
// The words have their new length already. Throws Error if a run would pass it.
void add_runs(Words& words, std::string_view runs);

// A position, in whole steps so that changes are small and add up exactly. They may wrap round.
using Steps = std::array<std::uint64_t, 3>;

inline std::uint64_t to_steps(double metres, double precision) {
  return precision > 0 ? std::llrint(metres / precision) : std::bit_cast<std::int64_t>(metres);
}
inline double to_metres(std::uint64_t steps, double precision) {
  if (precision == 0) return std::bit_cast<double>(steps);
  return static_cast<double>(static_cast<std::int64_t>(steps)) * precision;
}

}  // namespace corrie::wire
