// Random numbers without state: each is a function of a seed and some keys, so no draw depends on
// the order of the others, or on which thread made it.
#pragma once

#include <concepts>
#include <cstdint>
#include <string_view>

namespace corrie {

// The finaliser of SplitMix64.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

// A key made from a word, which keeps one use of a seed apart from the others.
consteval std::uint64_t purpose(std::string_view word) {
  std::uint64_t key = 0;
  for (const char letter : word) key = scramble(key + static_cast<unsigned char>(letter));
  return key;
}

constexpr std::uint64_t random_bits(std::uint64_t seed, std::integral auto... keys) {
  constexpr std::uint64_t golden_gamma = 0x9e3779b97f4a7c15;
  seed = scramble(seed + golden_gamma);
  ((seed = scramble(seed + golden_gamma + static_cast<std::uint64_t>(keys))), ...);
  return seed;
}

// In [0, 1).
constexpr double random_fraction(std::uint64_t seed, std::integral auto... keys) {
  return static_cast<double>(random_bits(seed, keys...) >> 11) * 0x1p-53;
}

}  // namespace corrie
