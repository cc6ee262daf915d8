#include "core/hash.hpp"

#include <xxhash.h>

#include <bit>

namespace corrie {

static_assert(std::endian::native == std::endian::little, "hashes are of little-endian bytes");

Hasher& Hasher::add_bytes(const void* bytes, std::size_t count) {
  state_ = XXH3_64bits_withSeed(bytes, count, state_);
  return *this;
}

}  // namespace corrie
