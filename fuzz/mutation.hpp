// Changes to a Value that keep it one: an extreme number, a missing key, a part of it elsewhere.
#pragma once

#include <cstddef>
#include <cstdint>

#include "corrie/value.hpp"

// libFuzzer's own mutation of bytes. Returns their new count.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t room);

namespace corrie::fuzz {

void mutate(Value& root, unsigned seed);

}  // namespace corrie::fuzz
