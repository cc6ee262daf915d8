// Pieces of error messages.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace corrie {

using Names = std::vector<std::string_view>;

// As a JSON string. Bytes that are not UTF-8 become U+FFFD.
std::string quote(std::string_view text);

// `"a", "b" or "c"`.
std::string alternatives(std::span<const std::string_view> names);

// The end of a message about an unknown name: `; did you mean "rock"?`, for the nearest known name.
// When even that is far off, a short list of them all follows. Empty if no name is known.
std::string suggestion(std::string_view unknown, std::span<const std::string_view> known);

}  // namespace corrie
