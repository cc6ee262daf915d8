// The binary form of described values: their fields in the order described, little-endian, with no
// padding. Text and lists begin with a 32-bit count. A hash is of this form, so it is the same
// whether a type is a C++ struct or only a description.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "core/any_vector.hpp"
#include "core/hash.hpp"
#include "corrie/describe.hpp"
#include "corrie/value.hpp"

namespace corrie {

// Both work on `count` values that lie side by side. Decoding takes what it reads off the front of
// `bytes`, and throws an Error if that is damaged.
void encode(const Type& type, const void* values, std::size_t count, std::string& bytes);
void decode(const Type& type, void* values, std::size_t count, std::string_view& bytes);

// The same for a Value, which needs no description. Its places are not kept.
void encode(const Value& value, std::string& bytes);
Value decode_value(std::string_view& bytes);

void hash_into(Hasher& hasher, const Type& type, const void* values, std::size_t count = 1);
bool equal(const Type& type, const void* a, const void* b);

}  // namespace corrie
