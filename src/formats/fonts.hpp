#pragma once

#include <span>

namespace corrie {

// The TrueType file of Lato that is built in.
std::span<const unsigned char> font_file(bool bold);

}  // namespace corrie
